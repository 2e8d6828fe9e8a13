#pragma once

#include <span>
#include <string_view>

namespace assay {

// Counts of characters. Most cells lack what a pattern needs, and so never meet it.
struct CellShape {
  size_t digits = 0;
  // The digits of the longest number, across its separators, that no letter ends.
  size_t longest_number = 0;
  size_t capitals = 0;
  size_t dots = 0;
  size_t colons = 0;
  size_t ats = 0;
  size_t separators = 0;  // Spaces, hyphens, dots and plus signs.

  static CellShape of(std::string_view cell);
  bool covers(const CellShape& needed) const;
};

// One way of writing one kind of personal value.
struct PersonalPattern {
  std::string_view kind;
  std::string_view expression;
  CellShape needs;
  bool (*is_valid)(std::string_view match);
  // How often an unrelated code that fits the expression is valid. At 1, validity says nothing.
  double valid_by_chance;
  // Whether one valid match is enough. If not, it takes many, or words that name the kind.
  bool distinctive;

  // Plain digits with no checksum are looked for only under a name that says what they are.
  bool needs_name() const { return !distinctive && valid_by_chance == 1; }
};

std::span<const PersonalPattern> personal_patterns();

struct PersonalName {
  std::string_view kind;
  std::string_view phrases;  // See NameWords::has.
};

// The more specific first.
std::span<const PersonalName> personal_names();

}  // namespace assay
