#include "assay/scan/facts/column_facts.h"

#include <algorithm>

#include "assay/base/sort.h"

namespace assay {
namespace {

constexpr size_t kFewestRowsOfAnId = 20;

// Each value stands for a row or a few, not for a kind of row as admission_type_id's do.
bool is_fine_grained(size_t distinct, size_t filled) {
  return (distinct >= 100 && 100 * distinct >= filled) || (distinct >= 5 && 2 * distinct >= filled);
}

// Sentences and people's names differ in every row too.
bool holds_tokens(std::span<const std::string> levels) {
  constexpr size_t kLongestToken = 80;
  const size_t step = levels.size() / 200 + 1;
  size_t seen = 0;
  size_t tokens = 0;
  for (size_t i = 0; i < levels.size(); i += step, ++seen) {
    if (levels[i].size() <= kLongestToken && levels[i].find(' ') == std::string::npos) ++tokens;
  }
  return 10 * tokens >= 9 * seen;
}

bool is_identifier(const Column& column, const ColumnFacts& facts) {
  if (!facts.varies || (!column.is_text() && column.type() != ColumnType::kInteger)) return false;
  if (facts.name.ends_with("id,uuid,guid,uid,key,pk,nbr,no,number,ref,reference,idcode") ||
      facts.name.has("id,uuid,guid")) {
    return is_fine_grained(count_distinct(column, facts), facts.filled);
  }
  if (facts.filled < kFewestRowsOfAnId || facts.filled < facts.missing) return false;
  if (column.is_text()) {
    return 20 * column.levels().size() >= 19 * facts.filled && holds_tokens(column.levels());
  }
  // Amounts can all differ too, but only a counter fills its range without repeating.
  const double range = facts.greatest - facts.least + 1;
  const auto filled = static_cast<double>(facts.filled);
  const bool dense = range >= 0.95 * filled && range <= 3 * filled;
  const bool joined_id = !facts.name.words().empty() && facts.name.words().back().ends_with("id") &&
                         !facts.name.ends_with("paid,unpaid,prepaid,repaid,bid,aid");
  return (dense || joined_id) && 100 * count_distinct(column, facts) >= 99 * facts.filled;
}

}  // namespace

ColumnFacts describe_column(const Column& column) {
  ColumnFacts facts{.name = NameWords(column.name())};
  size_t missing = static_cast<size_t>(std::ranges::count(column.codes(), Column::kMissingCode));
  double least = facts.least;
  double greatest = facts.greatest;
  for (const double value : column.values()) {
    missing += std::isnan(value) ? 1 : 0;
    // A NaN in second place loses both comparisons.
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  facts.missing = missing;
  facts.filled = column.size() - missing;
  facts.least = least;
  facts.greatest = greatest;
  facts.varies = column.levels().size() > 1 || least < greatest;
  facts.identifier = is_identifier(column, facts);
  return facts;
}

size_t count_distinct(const Column& column, const ColumnFacts& facts) {
  if (column.is_text()) return column.levels().size();
  if (!facts.varies) return facts.filled > 0 ? 1 : 0;
  const double range = facts.greatest - facts.least;
  const bool whole = column.type() == ColumnType::kInteger || column.type() == ColumnType::kBoolean;
  if (whole && range < 8 * static_cast<double>(column.size())) {
    std::vector<uint8_t> seen(static_cast<size_t>(range) + 1);
    for (const double value : column.values()) {
      if (!std::isnan(value)) seen[static_cast<size_t>(value - facts.least)] = 1;
    }
    return static_cast<size_t>(std::ranges::count(seen, 1));
  }
  std::vector<double> values(column.values().begin(), column.values().end());
  std::erase_if(values, [](double value) { return std::isnan(value); });
  sort_values(values);
  return static_cast<size_t>(std::ranges::unique(values).begin() - values.begin());
}

}  // namespace assay
