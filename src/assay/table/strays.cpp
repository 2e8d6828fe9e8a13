#include "assay/table/strays.h"

#include <algorithm>

#include "assay/table/cells/date.h"
#include "assay/table/cells/number.h"
#include "assay/table/cells/spelling.h"
#include "assay/table/dictionary.h"

namespace assay {
namespace {

// A few hundred levels tell whether the rest are worth parsing.
template <class Parse>
std::optional<LevelValues> parse_most(std::span<const std::string> levels, ColumnType type,
                                      Parse parse) {
  const size_t step = levels.size() / 256 + 1;
  size_t parsed = 0;
  size_t tried = 0;
  for (size_t level = 0; level < levels.size(); level += step, ++tried) {
    parsed += parse(levels[level]) ? 1 : 0;
  }
  if (2 * parsed <= tried) return std::nullopt;
  LevelValues read{type, std::vector<double>(levels.size())};
  std::ranges::transform(levels, read.values.begin(), [&](const std::string& text) {
    return parse(text).value_or(kMissingValue);
  });
  return read;
}

}  // namespace

std::optional<LevelValues> read_levels_despite_strays(const Column& column) {
  for (const char decimal : {'.', ','}) {
    const auto parse = [decimal](std::string_view text) {
      const std::optional<Number> number = parse_number(text, decimal);
      return number ? std::optional(number->value) : std::nullopt;
    };
    if (auto read = parse_most(column.levels(), ColumnType::kReal, parse)) return read;
  }
  return parse_most(column.levels(), ColumnType::kTime, parse_settled_date);
}

std::optional<Column> without_strays(const Column& column) {
  constexpr size_t kMostValuesOfCategories = 20;
  if (column.levels().size() <= kMostValuesOfCategories) return std::nullopt;
  const std::optional<LevelValues> read = read_levels_despite_strays(column);
  if (!read) return std::nullopt;
  const auto strays = static_cast<size_t>(
      std::ranges::count_if(read->values, [](double value) { return std::isnan(value); }));
  if (strays == 0 || 10 * strays > read->values.size()) return std::nullopt;
  std::vector<double> values = values_by_code(column.codes(), read->values);
  if (read->type == ColumnType::kTime) return Column(column.name(), read->type, std::move(values));
  return number_column(column.name(), std::move(values));
}

}  // namespace assay
