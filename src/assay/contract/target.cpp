#include "assay/contract/target.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/table/strays.h"

namespace assay {
namespace {

// Whole numbers with more values than this are amounts, not classes.
constexpr size_t kMostNumberedClasses = 10;

// 1 for yes, 0 for no, or the number that the text spells.
std::optional<double> meaning_of(std::string_view text) {
  constexpr std::array kYes = {"yes", "y", "true", "t"};
  constexpr std::array kNo = {"no", "n", "false", "f"};
  const std::string word = lower_ascii(trim(text));
  if (std::ranges::count(kYes, word) > 0) return 1;
  if (std::ranges::count(kNo, word) > 0) return 0;
  double number = 0;
  const char* end = word.data() + word.size();
  const auto result = std::from_chars(word.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return number;
}

std::vector<std::string> spell_values(const Column& column, const Distinct& values) {
  std::vector<std::string> names(values.count());
  std::ranges::transform(values.first_rows, names.begin(),
                         [&](Row row) { return column.text(row); });
  return names;
}

// "the values 'a' and 'b'", or only how many if they are many.
std::string describe_classes(std::span<const std::string> names) {
  // A column of many values may have been named by mistake, and hold anybody's data.
  constexpr size_t kMostValuesNamed = 12;
  return names.size() > kMostValuesNamed ? count_of(names.size(), "distinct value")
                                         : "the values " + quote_all(names, names.size());
}

size_t find_positive(const Declared& positive, std::span<const std::string> values,
                     std::string_view column) {
  auto found = std::ranges::find(values, positive.text);
  if (found == values.end()) {
    found = std::ranges::find(values, lower_ascii(trim(positive.text)), lower_ascii);
  }
  if (const auto meaning = meaning_of(positive.text); meaning && found == values.end()) {
    found = std::ranges::find(values, meaning, meaning_of);
  }
  if (found == values.end()) {
    throw Error("UNKNOWN_POSITIVE",
                fmt::format("{}: the target {} never has the value {}.", positive.origin,
                            quote(column), quote(positive.text)),
                fmt::format("It has {}.", describe_classes(values)));
  }
  return static_cast<size_t>(found - values.begin());
}

// Taken for classes, such a target would pass every check.
void refuse_strays(const Column& target) {
  const std::optional<Column> mended = without_strays(target);
  if (!mended) return;
  size_t row = 0;
  while (!mended->is_missing(row)) ++row;
  throw Error("STRAY_TARGET_VALUE",
              fmt::format("The target {} holds amounts or dates, but also {}.",
                          quote(target.name()), quote(target.text(row))),
              "Empty such cells, or remove their rows.");
}

bool holds_classes(const Column& cells, size_t values, const Contract& contract) {
  if (!contract.target_kind) {
    return contract.positive || cells.is_text() || values <= 2 ||
           (cells.type() == ColumnType::kInteger && values <= kMostNumberedClasses);
  }
  const Declared& kind = *contract.target_kind;
  const auto refuse = [&](std::string_view problem, std::string hint) {
    throw Error("BAD_TARGET_KIND", fmt::format("{}: {}.", kind.origin, problem), std::move(hint));
  };
  if (kind.text == "classes") return true;
  if (kind.text != "numeric") {
    refuse(fmt::format("{} is no kind of target", quote(kind.text)), "Give classes or numeric.");
  }
  if (contract.positive) refuse("a numeric target has no positive value", "Keep one of the two.");
  refuse_strays(cells);
  if (cells.is_text()) {
    refuse(fmt::format("the target {} holds text", quote(cells.name())), "Its kind is classes.");
  }
  return false;
}

// The larger number or the "yes"; of two plain labels, the rarer. Past the end if there is none.
size_t guess_positive(std::span<const std::string> values, std::span<const int32_t> codes) {
  const auto first = meaning_of(values.front());
  const auto last = meaning_of(values.back());
  if (values.size() == 1) return first == 0.0 ? 1 : 0;
  if (first && last) return *first > *last ? 0 : 1;
  return 2 * static_cast<size_t>(std::ranges::count(codes, 0)) < codes.size() ? 0 : 1;
}

}  // namespace

Target read_target(const Table& table, size_t column, const Contract& contract) {
  const std::optional<Declared>& positive = contract.positive;
  const Column& cells = table.column(column);
  if (!positive && !contract.target_kind) refuse_strays(cells);
  Distinct values = distinct_values(cells);
  if (!holds_classes(cells, values.count(), contract)) return {column, TargetKind::kNumeric};
  std::vector<std::string> names = spell_values(cells, values);
  if (names.size() > 2 && !positive) {
    return {column, TargetKind::kMulticlass, std::move(values.codes), std::move(names)};
  }

  const size_t chosen = positive ? find_positive(*positive, names, cells.name())
                                 : guess_positive(names, values.codes);
  for (int32_t& code : values.codes) code = static_cast<size_t>(code) == chosen ? 1 : 0;
  const std::string other = "any other value";
  names.resize(std::max<size_t>(names.size(), 2), other);
  return {column,
          TargetKind::kBinary,
          std::move(values.codes),
          {names.size() == 2 ? names[1 - chosen] : other, names[chosen]},
          names.size() > 2};
}

}  // namespace assay
