#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "assay/table/cells/date.h"
#include "assay/table/cells/number.h"
#include "assay/table/dictionary.h"

namespace assay {

// Cells read as values under one guess at their kind, with what was seen on the way. Each add
// returns false if the guess does not fit the cell.
struct Reading {
  std::vector<double> values{};
  std::set<std::string, std::less<>> missing_marks{};

  char decimal = '.';
  NumberTally tally{};
  std::string ambiguous_number{};  // The first.

  bool has_zoned_time = false;
  bool has_local_time = false;
  bool has_short_year = false;

  bool add_missing(std::string_view cell);
  bool add_number(std::string_view cell);
  bool add_date(const SpelledDate& date, DateOrder order);
  bool add_settled_date(std::string_view cell);

  bool holds_quantities() const {
    return !tally.is_empty() && !tally.are_ids() && !tally.mixes_units();
  }
};

// A column as a reader leaves it. Numbers and dates are converted as they come, so that their
// spellings need no memory; any other column keeps each distinct spelling, to be typed later.
// Aligned so that threads which fill neighbours share no cache line.
struct alignas(64) RawColumn {
  enum class Form {
    kBlank,      // No cell holds anything yet.
    kNumbers,    // In `reading`.
    kDates,      // In `reading`.
    kSpellings,  // In `codes` and `spellings`.
    kLost,       // A late cell did not fit, so the file must be read again for the spellings.
  };

  std::string name{};
  Form form = Form::kBlank;
  size_t rows = 0;
  Reading reading{};
  std::vector<int32_t> codes{};
  Dictionary spellings{};
  bool is_declared_text = false;  // By a schema, so digits in it are not quantities.

  void add_spelling(std::string_view cell) {
    codes.push_back(cell.empty() ? Column::kMissingCode : spellings.code_of(cell));
  }
};

}  // namespace assay
