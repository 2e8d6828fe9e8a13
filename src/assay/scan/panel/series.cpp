#include "assay/scan/panel/series.h"

#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "assay/base/parallel.h"
#include "assay/base/random.h"

namespace assay {
namespace {

constexpr double kSingleFloatError = 1.2e-7;

double number_for_text(std::string_view text) {
  if (const auto number = spelled_number(text)) return *number;
  return static_cast<double>(Random(0, text).next() >> 12);
}

// Up to `most` cells that pass, from all over the column.
template <class Wanted>
std::vector<double> some_cells(std::span<const double> values, size_t most, Wanted wanted) {
  std::vector<double> cells;
  Random random(0, "precision");
  const size_t tries = std::min(4 * values.size(), 64 * most);
  for (size_t i = 0; i < tries && cells.size() < most; ++i) {
    const double cell = values[random.below(static_cast<uint32_t>(values.size()))];
    if (std::isfinite(cell) && wanted(cell)) cells.push_back(cell);
  }
  return cells;
}

// One value may be longer: a mean that filled the gaps of a rounded column.
bool has_decimals(std::span<const double> cells, double scale) {
  std::optional<double> longer;
  size_t fitting = 0;
  for (const double cell : cells) {
    const double scaled = cell * scale;
    if (std::abs(scaled - std::rint(scaled)) <= kSingleFloatError * std::abs(scaled)) {
      ++fitting;
    } else if (longer.value_or(cell) != cell) {
      return false;
    } else {
      longer = cell;
    }
  }
  return 2 * fitting > cells.size();
}

Precision precision_of_whole_numbers(std::span<const double> values) {
  constexpr double kNarrowestRoundedRange = 50;
  const std::vector<double> cells = some_cells(values, 48, [](double) { return true; });
  if (cells.empty()) return {};
  const auto [least, greatest] = std::ranges::minmax(cells);
  const bool single_floats =
      std::ranges::all_of(cells, [](double cell) { return static_cast<float>(cell) == cell; });
  return {greatest - least >= kNarrowestRoundedRange ? 0.500001 : 1e-9,
          single_floats && std::max(-least, greatest) > 0x1p24 ? kSingleFloatError : 1e-14};
}

}  // namespace

std::optional<double> spelled_number(std::string_view text) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
  if (result.ec != std::errc() || result.ptr != end || !(std::abs(number) < 1e15)) return {};
  return number;
}

Precision precision_of(const Column& column) {
  if (column.is_text()) return {};
  if (column.type() == ColumnType::kTime) return {1e-3, 0};
  if (column.type() != ColumnType::kReal) return precision_of_whole_numbers(column.values());
  const std::vector<double> cells =
      some_cells(column.values(), 64, [](double cell) { return cell != std::rint(cell); });
  double scale = 10;
  while (scale < 1e12 && !has_decimals(cells, scale)) scale *= 10;
  return {0.500001 / scale, 2 * kSingleFloatError};
}

Series::Series(const Column& column, Role role)
    : column_(&column),
      role_(role),
      values_(column.values()),
      codes_(column.codes()),
      precision_(precision_of(column)),
      is_amount_(!column.is_text()),
      is_real_(column.type() == ColumnType::kReal) {
  constexpr size_t kMostLevelsReadAhead = 4096;
  if (column.levels().size() > kMostLevelsReadAhead) return;
  for (const std::string& level : column.levels()) of_level_.push_back(number_for_text(level));
}

double Series::text_at(Row row) const {
  const int32_t code = codes_[row];
  if (code == Column::kMissingCode) return kNoValue;
  return of_level_.empty() ? number_for_text(column_->levels()[code]) : of_level_[code];
}

std::vector<double> Series::filled_cells(std::span<const Row> rows) const {
  std::vector<double> cells;
  cells.reserve(rows.size());
  for (const Row row : rows) {
    if (const double cell = (*this)[row]; !std::isnan(cell)) cells.push_back(cell);
  }
  return cells;
}

Series Series::indicator(double value) const {
  Series made = *this;
  made.marked_ = value;
  made.precision_ = {};
  made.is_amount_ = true;
  made.is_real_ = false;
  return made;
}

Series Series::numbered() const {
  Series made = *this;
  for (size_t code = 0; code < of_level_.size(); ++code) {
    made.of_level_[code] = static_cast<double>(code);
  }
  made.is_amount_ = !of_level_.empty();
  return made;
}

Series Series::in_days() const {
  Series made = *this;
  made.scale_ = 1.0 / kSecondsPerDay;
  return made;
}

std::vector<Series> label_series(const Dataset& data, const Table& table) {
  constexpr size_t kMostClassesMarked = 20;
  const Target& target = data.target;
  const Series labels(table.column(target.column), Series::Role::kLabel);
  std::vector<Series> series{labels};
  if (target.kind == TargetKind::kNumeric) return series;

  const Series bound(data.table.column(target.column), Series::Role::kLabel);
  const bool binary = target.kind == TargetKind::kBinary;
  std::vector<double> values;
  for (size_t i = 0; i < std::min(target.class_names.size(), kMostClassesMarked); ++i) {
    const auto found = std::ranges::find(target.classes, static_cast<int32_t>(i));
    if (found == target.classes.end() || (i == 0 && target.merges_values)) continue;
    values.push_back(bound[static_cast<Row>(found - target.classes.begin())]);
  }
  // A target of 0 and 1 is its own indicator.
  if (binary && labels.is_amount() && values == std::vector<double>{0, 1}) values.pop_back();
  std::ranges::reverse(values);
  for (const double value : values) series.push_back(labels.indicator(value));
  if (!binary && labels.column().is_text()) series.push_back(labels.numbered());
  return series;
}

std::vector<Series> all_series(const Scan& scan, const Table& table) {
  std::vector<Series> series = label_series(scan.data, table);
  const std::unordered_set<const Feature*> suspects(scan.suspects.begin(), scan.suspects.end());
  const size_t first = series.size();
  series.resize(first + scan.features.size(), Series(series.front()));
  parallel_for(scan.features.size(), [&](size_t i) {
    const Feature& feature = scan.features[i];
    series[first + i] =
        Series(table.column(feature.index),
               suspects.contains(&feature) ? Series::Role::kSuspect : Series::Role::kFeature);
  });
  if (scan.data.periods) {
    const Series time(table.column(scan.data.periods->column), Series::Role::kTime);
    series.push_back(time);
    if (time.column().type() == ColumnType::kTime) series.push_back(time.in_days());
  }
  return series;
}

}  // namespace assay
