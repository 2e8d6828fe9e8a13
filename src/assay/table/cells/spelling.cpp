#include "assay/table/cells/spelling.h"

#include <array>

#include "assay/base/text.h"

namespace assay {
namespace {

// In this letter case only: Nan and Null are names.
constexpr auto kMarksInText = std::to_array<std::string_view>(
    {"NA",       "N/A",     "n/a",     "NaN",   "nan",    "NULL",   "null",
     "?",        "<NA>",    "NaT",     "\\N",   "(null)", "#N/A",   "#NA",
     "#N/A N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!",  "#NAME?", "#NULL!"});

constexpr auto kMarksInAnyCase = std::to_array<std::string_view>(
    {"na", "n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "missing", "-", "--", ".", "..",
     "\u2013", "\u2014", "0000-00-00", "0000-00-00 00:00:00"});

}  // namespace

std::string_view strip_spaces(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  cell = trim(cell);
  while (take_prefix(cell, kNoBreakSpace) || take_suffix(cell, kNoBreakSpace)) cell = trim(cell);
  return cell;
}

bool is_missing_mark(std::string_view cell) {
  return is_missing_mark_in_text(cell) ||
         std::ranges::any_of(kMarksInAnyCase, [&](auto mark) { return spells(cell, mark); });
}

bool is_missing_mark_in_text(std::string_view cell) {
  return std::ranges::find(kMarksInText, cell) != kMarksInText.end();
}

}  // namespace assay
