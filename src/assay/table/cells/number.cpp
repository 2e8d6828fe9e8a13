#include "assay/table/cells/number.h"

#include <array>
#include <bit>
#include <charconv>
#include <string>

#include "assay/table/cells/spelling.h"
#include "assay/table/cells/word.h"
#include "assay/table/column.h"

namespace assay {
namespace {

constexpr auto kCurrencies = std::to_array<std::string_view>(
    {"$", "€", "£", "¥", "₹", "₩", "₽", "₺", "R$", "US$", "USD", "EUR", "GBP", "CHF", "INR"});
constexpr auto kNeutralGroupMarks =
    std::to_array<std::string_view>({" ", "\u00A0", "\u202F", "\u2009", "'", "\u2019"});

// So many digits, and every power of ten up to as many, are exact in a double.
constexpr size_t kExactDigits = 15;
constexpr std::array<double, kExactDigits + 1> kPowersOfTen = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

template <class T>
bool convert_all(std::string_view text, T& value) {
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  return fault == std::errc{} && end == text.data() + text.size();
}

uint32_t mark_trait(std::string_view before, size_t digits_after) {
  const bool could_group =
      digits_after == 3 && !before.empty() && before.size() <= 3 && before[0] != '0';
  return could_group ? Number::kAmbiguous : Number::kProvesMark;
}

// Digits with at most one decimal mark between them.
struct PlainNumber {
  double value = 0;
  size_t whole_digits = 0;
  size_t decimals = 0;
};

bool parse_short(std::string_view text, char decimal, PlainNumber& number) {
  const size_t padding = 8 * (8 - text.size());
  uint64_t word = load_word(text) << padding | (in_each_byte('0') & ((uint64_t{1} << padding) - 1));
  number.whole_digits = text.size();
  if (const uint64_t marks = matching_bytes(word, decimal); marks != 0) {
    const size_t place = std::countr_zero(marks) / 8;
    const uint64_t before = (uint64_t{1} << 8 * place) - 1;
    word = (word & ~before << 8) | (word & before) << 8 | '0';
    number.decimals = 7 - place;
    number.whole_digits -= number.decimals + 1;
    if (number.decimals == 0) return false;
  }
  number.value = static_cast<double>(static_cast<int64_t>(value_of_digits(word))) /
                 kPowersOfTen[number.decimals];
  return has_only_digits(word);
}

bool parse_long(std::string_view text, char decimal, PlainNumber& number) {
  int64_t digits = 0;
  const auto add_digit = [&](char c) {
    if (!is_ascii_digit(c)) return false;
    digits = digits * 10 + (c - '0');
    return true;
  };
  std::string_view rest = text.substr(0, kExactDigits + 1);
  number.whole_digits = take_while(rest, add_digit).size();
  if (number.whole_digits < text.size()) {
    if (!take_prefix(rest, {&decimal, 1})) return false;
    number.decimals = text.size() - number.whole_digits - 1;
    if (text.size() > kExactDigits + 1) return decimal == '.' && convert_all(text, number.value);
    take_while(rest, add_digit);
    if (!rest.empty() || number.decimals == 0) return false;
  }
  number.value = static_cast<double>(digits) / kPowersOfTen[number.decimals];
  return digits <= kLargestExactInteger;
}

// The short way for what programs write: -12 and 3.25. All else is left to parse_dressed.
bool parse_plain(std::string_view cell, char decimal, Number& number) {
  const bool negative = cell[0] == '-';
  cell.remove_prefix(static_cast<size_t>(negative));
  if (cell.empty() || !is_ascii_digit(cell[0])) return false;

  PlainNumber plain;
  if (!(cell.size() <= 8 ? parse_short(cell, decimal, plain) : parse_long(cell, decimal, plain))) {
    return false;
  }
  // A leading zero. One comparison, since each half of the test is a toss-up.
  if (static_cast<size_t>(cell[0] == '0') * plain.whole_digits > 1) return false;
  if (plain.decimals > 0) {
    number.traits =
        Number::kFraction | mark_trait(cell.substr(0, plain.whole_digits), plain.decimals);
  }
  // Without a branch, since signs come in no order.
  number.value = std::bit_cast<double>(std::bit_cast<uint64_t>(plain.value) |
                                       static_cast<uint64_t>(negative) << 63);
  return true;
}

uint32_t take_currency(std::string_view& text) {
  for (size_t i = 0; i < kCurrencies.size(); ++i) {
    std::string_view rest = text;
    if (!take_prefix(rest, kCurrencies[i]) && !take_suffix(rest, kCurrencies[i])) continue;
    // EUR12 is more likely an id than a price.
    if (is_ascii_letter(kCurrencies[i].back()) && trim_cell(rest) == rest) continue;
    text = trim_cell(rest);
    return Number::kFirstCurrency << i;
  }
  return 0;
}

// -1, 1, or 0 for none.
int take_sign(std::string_view& text) {
  if (take_prefix(text, "-") || take_prefix(text, "\u2212")) return -1;
  return take_prefix(text, "+") ? 1 : 0;
}

// Removes the sign, brackets and unit, in the orders that people write them. Returns the sign.
int take_dress(std::string_view& text, uint32_t& traits) {
  int sign = take_sign(text);
  uint32_t currency = take_currency(text);
  if (sign == 0 && text.size() > 2 && text.front() == '(' && text.back() == ')') {
    text = text.substr(1, text.size() - 2);
    traits |= Number::kAccounting;
    sign = -1;
    if (currency == 0) currency = take_currency(text);
  }
  if (sign == 0) sign = take_sign(text);
  // Accounting exports put it last.
  if (sign == 0 && take_suffix(text, "-")) {
    traits |= Number::kAccounting;
    sign = -1;
  }
  if (currency == 0 && take_suffix(text, "%")) {
    take_suffix(text, "\u202F");
    text = trim_cell(text);
    traits |= Number::kPercent;
  }
  traits |= currency;
  return sign;
}

std::string_view group_mark_at(std::string_view text, char decimal) {
  const std::string_view other = decimal == '.' ? "," : ".";
  if (text.starts_with(other)) return other;
  for (const std::string_view mark : kNeutralGroupMarks) {
    if (text.starts_with(mark)) return mark;
  }
  return {};
}

// Appends the groups that follow `digits`, the first one: 1,234,567, or 12,34,567 as in India.
bool take_groups(std::string_view& text, std::string_view mark, std::string& digits) {
  if (digits.empty() || digits.size() > 3 || digits[0] == '0') return false;
  const bool may_be_indian = mark == "," && digits.size() <= 2;
  size_t size = 3;
  while (take_prefix(text, mark)) {
    const std::string_view group = take_while(text, is_ascii_digit);
    size = group.size();
    if (size != 3 && (size != 2 || !may_be_indian)) return false;
    digits += group;
  }
  return size == 3;
}

// The digits before the decimal mark, without their separators.
std::optional<std::string> take_whole(std::string_view& text, char decimal, uint32_t& traits) {
  const std::string_view first = take_while(text, is_ascii_digit);
  std::string digits(first);
  const std::string_view mark = group_mark_at(text, decimal);
  if (mark.empty()) return digits;
  if (!take_groups(text, mark, digits)) return std::nullopt;
  traits |= Number::kGrouped;
  if (mark == "." || mark == ",") {
    traits |= text.empty() ? mark_trait(first, digits.size() - first.size()) : Number::kProvesMark;
  }
  if ((mark == "." || mark == " ") && text.empty() && first.size() == 3 && digits.size() >= 9) {
    traits |= Number::kCodeLike;
  }
  return digits;
}

std::optional<int> take_exponent(std::string_view& text) {
  if (!take_prefix(text, "e") && !take_prefix(text, "E")) return std::nullopt;
  const int sign = take_sign(text);
  uint16_t size = 0;
  if (!convert_all(text, size)) return std::nullopt;
  text = {};
  return sign < 0 ? -size : size;
}

uint32_t whole_number_traits(std::string_view digits, int sign) {
  int64_t whole = 0;
  const bool fits = convert_all(digits, whole) && whole <= kLargestExactInteger;
  return (fits ? 0U : Number::kTooLong) | (sign > 0 && digits.size() >= 8 ? Number::kCodeLike : 0U);
}

[[gnu::noinline]] std::optional<Number> parse_dressed(std::string_view text, char decimal) {
  Number number;
  const int sign = take_dress(text, number.traits);
  if (spells(text, "inf") || spells(text, "infinity") || text == "∞") {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    return Number{sign < 0 ? -kInfinity : kInfinity, number.traits};
  }
  const std::optional<std::string> whole = take_whole(text, decimal, number.traits);
  if (!whole) return std::nullopt;
  if (whole->size() > 1 && whole->front() == '0' && sign == 0)
    number.traits |= Number::kLeadingZero;
  number.traits |= text.empty() ? whole_number_traits(*whole, sign) : Number::kFraction;

  std::string_view decimals;
  if (take_prefix(text, {&decimal, 1})) {
    decimals = take_while(text, is_ascii_digit);
    const bool is_bare = text.empty() && (number.traits & Number::kGrouped) == 0;
    number.traits |= is_bare ? mark_trait(*whole, decimals.size()) : Number::kProvesMark;
  }
  const std::optional<int> exponent = text.empty() ? 0 : take_exponent(text);
  if (!exponent || (whole->empty() && decimals.empty())) return std::nullopt;
  // Shifting the exponent makes 7.1% the very double that 0.071 is.
  const int shift = (number.traits & Number::kPercent) != 0 ? 2 : 0;
  const std::string plain =
      *whole + '.' + std::string(decimals) + 'e' + std::to_string(*exponent - shift);
  if (!convert_all(plain, number.value)) return std::nullopt;
  if (sign < 0) number.value = -number.value;
  return number;
}

}  // namespace

std::optional<Number> parse_number(std::string_view cell, char decimal) {
  if (cell.empty()) return std::nullopt;
  Number number;
  if (!parse_plain(cell, decimal, number)) {
    const std::optional<Number> dressed = parse_dressed(cell, decimal);
    if (!dressed) return std::nullopt;
    number = *dressed;
  }
  if ((number.traits & Number::kPercent) == 0 && number.value != 0) {
    number.traits |= Number::kNoPercent;
  }
  return number;
}

bool NumberTally::are_ids() const {
  return has(Number::kLeadingZero) || (has(Number::kTooLong) && !has(Number::kFraction)) ||
         (!is_empty() && (all_ & Number::kCodeLike) != 0);
}

bool NumberTally::mixes_units() const {
  return (has(Number::kPercent) && has(Number::kNoPercent)) ||
         std::popcount(any_ / Number::kFirstCurrency) > 1;
}

}  // namespace assay
