#include "assay/contract/split.h"

#include <algorithm>
#include <array>
#include <limits>
#include <unordered_map>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/contract/categories.h"
#include "assay/table/dictionary.h"

namespace assay {
namespace {

constexpr auto kPartWords = std::to_array<std::pair<std::string_view, Part>>({
    {"train", Part::kTrain},
    {"training", Part::kTrain},
    {"trn", Part::kTrain},
    {"fit", Part::kTrain},
    {"validation", Part::kValidation},
    {"validate", Part::kValidation},
    {"valid", Part::kValidation},
    {"val", Part::kValidation},
    {"dev", Part::kValidation},
    {"eval", Part::kValidation},
    {"test", Part::kTest},
    {"testing", Part::kTest},
    {"tst", Part::kTest},
    {"holdout", Part::kTest},
    {"oot", Part::kTest},
});

// A yes or no is read by the column's name, as in is_test.
Part part_named(std::string_view value, std::string_view column) {
  const std::string word = lower_ascii(trim(value));
  for (const auto& [spelling, part] : kPartWords) {
    if (word == spelling) return part;
  }
  const bool yes = word == "1" || word == "true" || word == "yes";
  const bool no = word == "0" || word == "false" || word == "no";
  const std::string name = lower_ascii(column);
  const auto says = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  const bool marks_test = says("test") || says("holdout");
  if (yes == no || marks_test == says("train")) return Part::kNone;
  return yes == marks_test ? Part::kTest : Part::kTrain;
}

bool is_blank(const Column& column) {
  for (size_t row = 0; row < column.size(); ++row) {
    if (!column.is_missing(row)) return false;
  }
  return true;
}

Column blank_like(const Column& model, size_t rows) {
  if (model.is_text()) return {model.name(), std::vector(rows, Column::kMissingCode), {}};
  return {model.name(), model.type(), std::vector(rows, std::numeric_limits<double>::quiet_NaN())};
}

bool are_comparable(const Column& first, const Column& second) {
  return first.is_text() == second.is_text() &&
         (first.type() == ColumnType::kTime) == (second.type() == ColumnType::kTime);
}

std::string plain_spelling(std::string_view text) {
  return lower_ascii(text.substr(std::min(text.find_first_not_of('0'), text.size())));
}

// Two exports often differ in letter case, or in the zeros that pad an id. Where neither file tells
// values apart by those, the lower one's spellings become the upper one's.
void align_spellings(std::span<const std::string> upper, std::span<std::string_view> lower) {
  Dictionary plain;
  for (const std::string& text : upper) plain.code_of(plain_spelling(text));
  if (plain.size() < upper.size()) return;
  std::vector<size_t> codes(lower.size());
  std::vector<bool> taken(upper.size() + lower.size());
  for (size_t i = 0; i < lower.size(); ++i) {
    codes[i] = static_cast<size_t>(plain.code_of(plain_spelling(lower[i])));
    if (taken[codes[i]]) return;
    taken[codes[i]] = true;
  }
  for (size_t i = 0; i < lower.size(); ++i) {
    if (codes[i] < upper.size()) lower[i] = upper[codes[i]];
  }
}

Column stack_text(const Column& upper, const Column& lower) {
  std::vector<std::string_view> spellings(upper.levels().begin(), upper.levels().end());
  spellings.insert(spellings.end(), lower.levels().begin(), lower.levels().end());
  align_spellings(upper.levels(), std::span(spellings).subspan(upper.levels().size()));
  std::vector<int32_t> codes(upper.codes().begin(), upper.codes().end());
  const auto offset = static_cast<int32_t>(upper.levels().size());
  for (const int32_t code : lower.codes()) {
    codes.push_back(code == Column::kMissingCode ? code : code + offset);
  }
  return text_column(upper.name(), std::move(codes), spellings);
}

Column stack(const Column& upper, const Column& lower) {
  if (upper.is_text() || !are_comparable(upper, lower)) {
    return stack_text(as_categories(upper), as_categories(lower));
  }
  std::vector<double> values;
  values.reserve(upper.size() + lower.size());
  values.insert(values.end(), upper.values().begin(), upper.values().end());
  values.insert(values.end(), lower.values().begin(), lower.values().end());
  if (upper.type() != lower.type()) return number_column(upper.name(), std::move(values));
  return {upper.name(), upper.type(), std::move(values)};
}

}  // namespace

Split split_by_column(const Table& table, size_t column, const Declared& name) {
  const Column labels = as_categories(table.column(column));
  std::vector<Part> part_of_level;
  for (const std::string& level : labels.levels()) {
    part_of_level.push_back(part_named(level, labels.name()));
    if (part_of_level.back() != Part::kNone) continue;
    // A column of many values was named by mistake, and they may be anybody's data.
    constexpr size_t kMostValuesOfASplit = 10;
    throw Error("UNKNOWN_SPLIT_PART",
                fmt::format("{}: {} holds {}, which is not a part of a split.", name.origin,
                            quote(name.text),
                            labels.levels().size() > kMostValuesOfASplit
                                ? count_of(labels.levels().size(), "distinct value")
                                : quote(level)),
                "Its values must be train, validation or test; or 1 and 0 under a name such as "
                "is_test.");
  }
  Split split{.table = table, .column = column};
  split.parts.reserve(labels.size());
  for (const int32_t code : labels.codes()) {
    split.parts.push_back(code == Column::kMissingCode ? Part::kNone : part_of_level[code]);
  }
  return split;
}

Split split_by_file(const Table& train, const Table& test) {
  Split split;
  std::unordered_map<std::string_view, const Column*> unmatched;
  for (const Column& column : test.columns()) unmatched.emplace(column.name(), &column);
  std::vector<Column> upper;
  std::vector<Column> lower;
  for (const Column& column : train.columns()) {
    const auto match = unmatched.extract(column.name());
    const bool has_values = match && !is_blank(*match.mapped());
    lower.push_back(has_values ? *match.mapped() : blank_like(column, test.rows()));
    upper.push_back(is_blank(column) ? blank_like(lower.back(), train.rows()) : column);
    if (!match) split.not_in_test.push_back(upper.size() - 1);
    if (!are_comparable(upper.back(), lower.back())) split.retyped.push_back(upper.size() - 1);
  }
  if (unmatched.size() == test.columns().size()) {
    throw Error("UNRELATED_TEST_FILE", "The test file has no column in common with the table.",
                "Give a file with the same header as the training table.");
  }
  for (const Column& column : test.columns()) {
    if (!unmatched.contains(column.name())) continue;
    upper.push_back(blank_like(column, train.rows()));
    lower.push_back(column);
  }
  parallel_for(upper.size(), [&](size_t i) { upper[i] = stack(upper[i], lower[i]); });
  split.table = Table(std::move(upper));
  split.parts.assign(train.rows(), Part::kTrain);
  split.parts.resize(split.table.rows(), Part::kTest);
  return split;
}

}  // namespace assay
