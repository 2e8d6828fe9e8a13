#include "assay/scan/profile.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/scan/facts/personal_data.h"

namespace assay {
namespace {

constexpr size_t kSamplesAColumn = 3;
constexpr size_t kLongestSample = 40;
// Neither a letter nor the length of the value shows.
constexpr std::string_view kMask = "***";

std::string shorten_sample(const std::string& text) {
  const std::string head = fmt::format("{:.{}}", text, kLongestSample);
  return head.size() < text.size() ? head + "..." : head;
}

// The first distinct values.
std::vector<std::string> samples_of(const Column& column, size_t wanted, bool masked) {
  std::vector<Row> rows;
  for (Row row = 0; row < column.size() && rows.size() < wanted; ++row) {
    const auto is_same = [&](Row other) { return column.same_cell(row, other); };
    if (!column.is_missing(row) && std::ranges::none_of(rows, is_same)) rows.push_back(row);
  }
  std::vector<std::string> samples(rows.size());
  std::ranges::transform(rows, samples.begin(), [&](Row row) {
    const std::string text = column.text(row);
    const bool hidden = masked || (column.is_text() && may_be_personal(text));
    return hidden ? std::string(kMask) : shorten_sample(text);
  });
  return samples;
}

ColumnProfile profile_column(const Column& column) {
  const ColumnFacts facts = describe_column(column);
  ColumnProfile profile{.name = column.name(),
                        .type = std::string(name_of(column.type())),
                        .missing = facts.missing,
                        .distinct = count_distinct(column, facts),
                        .personal_data = find_personal_data(column, facts).kinds(),
                        .identifier = facts.identifier};
  const bool masked = !profile.personal_data.empty();
  profile.samples = samples_of(column, std::min(profile.distinct, kSamplesAColumn), masked);
  if (!masked && !column.is_text() && facts.filled > 0) {
    const Column range("", column.type(), {facts.least, facts.greatest});
    profile.least = range.text(0);
    profile.greatest = range.text(1);
  }
  return profile;
}

}  // namespace

std::vector<ColumnProfile> profile_columns(const Table& table, size_t most) {
  std::vector<ColumnProfile> profiles(std::min(table.columns().size(), most));
  parallel_for(profiles.size(), [&](size_t i) { profiles[i] = profile_column(table.column(i)); });
  return profiles;
}

}  // namespace assay
