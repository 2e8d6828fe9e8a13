#include "assay/table/column.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include <fmt/core.h>

#include "assay/table/dictionary.h"

namespace assay {
namespace {

struct TextStorage {
  std::vector<int32_t> codes;
  std::vector<std::string> levels;
};

std::string iso_8601(double seconds) {
  namespace chrono = std::chrono;
  constexpr double kYear1 = -62135596800.0;
  constexpr double kYear10000 = 253402300800.0;
  if (seconds < kYear1 || seconds >= kYear10000) return fmt::format("{}", seconds);
  const double whole = std::floor(seconds);
  const chrono::sys_time<chrono::microseconds> instant{chrono::microseconds(
      static_cast<int64_t>(whole) * 1'000'000 + std::llround((seconds - whole) * 1e6))};
  const auto midnight = chrono::floor<chrono::days>(instant);
  const chrono::year_month_day date(midnight);
  std::string text =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (instant == midnight) return text;
  const chrono::hh_mm_ss clock(instant - midnight);
  text += fmt::format("T{:02}:{:02}:{:02}", clock.hours().count(), clock.minutes().count(),
                      clock.seconds().count());
  if (clock.subseconds().count() != 0) {
    text += fmt::format(".{:06}", clock.subseconds().count());
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text;
}

template <class T>
std::vector<T> gather_rows(std::span<const T> cells, std::span<const Row> rows) {
  std::vector<T> gathered(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) gathered[i] = cells[rows[i]];
  return gathered;
}

}  // namespace

std::string_view name_of(ColumnType type) {
  switch (type) {
    case ColumnType::kInteger:
      return "integer";
    case ColumnType::kReal:
      return "real";
    case ColumnType::kBoolean:
      return "boolean";
    case ColumnType::kTime:
      return "time";
    case ColumnType::kText:
      break;
  }
  return "text";
}

Column::Column(std::string name, ColumnType type, std::span<const double> values,
               std::shared_ptr<const void> owner)
    : name_(std::move(name)), type_(type), values_(values), owner_(std::move(owner)) {}

Column::Column(std::string name, ColumnType type, std::vector<double> values)
    : name_(std::move(name)), type_(type) {
  auto storage = std::make_shared<const std::vector<double>>(std::move(values));
  values_ = *storage;
  owner_ = std::move(storage);
}

Column::Column(std::string name, std::vector<int32_t> codes, std::vector<std::string> levels)
    : name_(std::move(name)), type_(ColumnType::kText) {
  auto storage =
      std::make_shared<const TextStorage>(TextStorage{std::move(codes), std::move(levels)});
  codes_ = storage->codes;
  levels_ = storage->levels;
  owner_ = std::move(storage);
}

Column Column::ranked(std::string name, std::vector<double> ranks,
                      std::vector<std::string> labels) {
  Column column(std::move(name), ColumnType::kInteger, std::move(ranks));
  column.rank_labels_ = std::make_shared<const std::vector<std::string>>(std::move(labels));
  return column;
}

std::span<const std::string> Column::rank_labels() const {
  return rank_labels_ ? *rank_labels_ : std::span<const std::string>();
}

std::string Column::text(size_t row) const {
  if (is_missing(row)) return {};
  if (rank_labels_) return (*rank_labels_)[static_cast<size_t>(values_[row])];
  switch (type_) {
    case ColumnType::kText:
      return levels_[codes_[row]];
    case ColumnType::kBoolean:
      return values_[row] != 0 ? "true" : "false";
    case ColumnType::kTime:
      return iso_8601(values_[row]);
    case ColumnType::kInteger:
    case ColumnType::kReal:
      break;
  }
  // Adding zero turns -0 into 0.
  return fmt::format("{}", values_[row] + 0.0);
}

Column Column::take(std::span<const Row> rows) const {
  if (!is_text()) {
    Column taken(name_, type_, gather_rows(values_, rows));
    taken.rank_labels_ = rank_labels_;
    return taken;
  }
  std::vector<int32_t> codes = gather_rows(codes_, rows);
  std::vector<int32_t> renumbered(levels_.size(), kMissingCode);
  for (const int32_t code : codes) {
    if (code != kMissingCode) renumbered[code] = 0;
  }
  std::vector<std::string> levels;
  for (size_t code = 0; code < levels_.size(); ++code) {
    if (renumbered[code] == kMissingCode) continue;
    renumbered[code] = static_cast<int32_t>(levels.size());
    levels.push_back(levels_[code]);
  }
  renumber(codes, renumbered);
  return {name_, std::move(codes), std::move(levels)};
}

Column number_column(std::string name, std::vector<double> values) {
  const auto is_present = [](double value) { return !std::isnan(value); };
  const auto is_real = [](double value) {
    return !std::isnan(value) && (std::abs(value) > static_cast<double>(kLargestExactInteger) ||
                                  static_cast<double>(static_cast<int64_t>(value)) != value);
  };
  const bool whole =
      std::ranges::any_of(values, is_present) && std::ranges::none_of(values, is_real);
  return {std::move(name), whole ? ColumnType::kInteger : ColumnType::kReal, std::move(values)};
}

Column text_column(std::string name, std::span<const std::string> cells) {
  Dictionary dictionary;
  std::vector<int32_t> codes;
  codes.reserve(cells.size());
  for (const std::string& cell : cells) {
    codes.push_back(cell.empty() ? Column::kMissingCode : dictionary.code_of(cell));
  }
  return text_column(std::move(name), std::move(codes), dictionary.spellings());
}

}  // namespace assay
