#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace assay {

// A cell read as a number, with how it was spelled.
struct Number {
  enum Trait : uint32_t {
    kFraction = 1U << 0,       // Has decimals or an exponent.
    kProvesMark = 1U << 1,     // Is no number under the other decimal mark.
    kAmbiguous = 1U << 2,      // Is another number under the other mark: 1.234 and 1,234.
    kGrouped = 1U << 3,        // Has thousands separators.
    kPercent = 1U << 4,        // The value is already divided by 100.
    kNoPercent = 1U << 5,      // Lacks the sign, and is not zero.
    kAccounting = 1U << 6,     // (12) and 12- are -12.
    kLeadingZero = 1U << 7,    // 007
    kTooLong = 1U << 8,        // A whole number that the value does not hold exactly.
    kCodeLike = 1U << 9,       // Could be a phone number or an IP address.
    kFirstCurrency = 1U << 10  // This bit and each above it stand for one currency.
  };

  double value = 0;
  uint32_t traits = 0;
};

// `decimal` is '.' or ','; the other one may group thousands. `cell` is trimmed.
std::optional<Number> parse_number(std::string_view cell, char decimal);

// The traits of a column's numbers, taken together.
class NumberTally {
 public:
  void add(const Number& number) {
    any_ |= number.traits;
    all_ &= number.traits;
  }

  bool has(Number::Trait trait) const { return (any_ & trait) != 0; }
  bool has_currency() const { return any_ >= Number::kFirstCurrency; }
  bool is_empty() const { return all_ == ~uint32_t{0}; }
  bool is_ambiguous() const { return has(Number::kAmbiguous) && !has(Number::kProvesMark); }
  // Reading these as numbers would lose part of their spelling.
  bool are_ids() const;
  bool mixes_units() const;

 private:
  uint32_t any_ = 0;
  uint32_t all_ = ~uint32_t{0};
};

}  // namespace assay
