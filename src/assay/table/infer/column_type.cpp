#include "assay/table/infer/column_type.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/table/cells/spelling.h"
#include "assay/table/infer/date_column.h"
#include "assay/table/infer/labels.h"

namespace assay {
namespace {

using Spellings = std::span<const std::string_view>;

// Takes the column's rows out of `raw`, given a reading of its cells or of its distinct spellings.
std::vector<double> take_values(RawColumn& raw, Reading& reading, Notes& notes) {
  for (const std::string& mark : reading.missing_marks) {
    notes.add(quote(mark) + " was read as missing in {}.", raw.name);
  }
  if (raw.form != RawColumn::Form::kSpellings) return std::move(reading.values);
  std::vector<double> values = values_by_code(raw.codes, reading.values);
  raw = {raw.name};
  return values;
}

TypedColumn typed_numbers(RawColumn& raw, Reading& reading, const Conventions& conventions) {
  TypedColumn typed;
  const NumberTally& tally = reading.tally;
  if (tally.is_ambiguous() && !conventions.decimal) {
    typed.ambiguous_number = reading.ambiguous_number;
    return typed;
  }
  if (tally.has(Number::kProvesMark)) typed.proves.decimal = reading.decimal;
  const auto note_if = [&](bool seen, const char* pattern) {
    if (seen) typed.notes.add(pattern, raw.name);
  };
  note_if(reading.decimal == ',' && tally.has(Number::kFraction),
          "Decimal commas were read in {}.");
  note_if(tally.has(Number::kGrouped), "Thousands separators were read in {}.");
  note_if(tally.has(Number::kPercent), "Percentages were read as fractions, 5% as 0.05, in {}.");
  note_if(tally.has(Number::kAccounting),
          "Brackets or a final minus were read as a negative sign in {}.");
  note_if(tally.has_currency(), "Currency signs were dropped in {}.");
  std::vector<double> values = take_values(raw, reading, typed.notes);
  typed.column = number_column(raw.name, std::move(values));
  return typed;
}

TypedColumn typed_dates(RawColumn& raw, DateReading dates, const Conventions& conventions) {
  TypedColumn typed;
  if (dates.is_order_assumed && !conventions.are_final) return typed;
  if (dates.order && dates.is_order_assumed) {
    typed.notes.add(fmt::format("Dates keep their sequence with day and month swapped, and were "
                                "read {} unless --date-format says otherwise, in {{}}.",
                                name_of(*dates.order)),
                    raw.name);
  } else if (dates.order) {
    typed.proves.date_order = dates.order;
    typed.notes.add(fmt::format("Dates were read {} in {{}}.", name_of(*dates.order)), raw.name);
  }
  if (dates.reading.has_short_year) {
    typed.notes.add("Two-digit years were read as 1969 to 2068 in {}.", raw.name);
  }
  if (dates.reading.has_zoned_time && dates.reading.has_local_time) {
    typed.notes.add("Only some times have a zone, and the others were read as UTC, in {}.",
                    raw.name);
  }
  std::vector<double> values = take_values(raw, dates.reading, typed.notes);
  typed.column = Column(raw.name, ColumnType::kTime, std::move(values));
  return typed;
}

std::optional<Reading> read_numbers(Spellings spellings, char first_choice) {
  for (const char decimal : {first_choice, first_choice == '.' ? ',' : '.'}) {
    Reading reading{.decimal = decimal};
    const auto add = [&](std::string_view text) { return reading.add_number(text); };
    if (std::ranges::all_of(spellings, add)) return reading;
  }
  return std::nullopt;
}

std::optional<Reading> read_booleans(Spellings spellings) {
  Reading reading;
  for (const std::string_view text : spellings) {
    if (spells(text, "true") || spells(text, "false")) {
      reading.values.push_back(spells(text, "true") ? 1 : 0);
    } else if (!reading.add_missing(text)) {
      return std::nullopt;
    }
  }
  if (reading.missing_marks.size() == spellings.size()) return std::nullopt;
  return reading;
}

// The index of a stray cell's row, if most cells are what `fits` accepts and only a few, or a few
// words, are not.
template <class Predicate>
std::optional<size_t> find_strays(const RawColumn& raw, std::span<const size_t> counts,
                                  Predicate fits) {
  const size_t filled = std::reduce(counts.begin(), counts.end());
  size_t fitting = 0;
  size_t strays = 0;
  std::vector<int32_t> stray_codes;
  for (size_t code = 0; code < counts.size(); ++code) {
    if (fits(raw.spellings[code])) {
      fitting += counts[code];
    } else if (!is_missing_mark(raw.spellings[code])) {
      strays += counts[code];
      stray_codes.push_back(static_cast<int32_t>(code));
      if (stray_codes.size() > 3 && 10 * strays > filled) return std::nullopt;
    }
  }
  if (strays == 0 || strays > fitting) return std::nullopt;
  return std::ranges::find(raw.codes, stray_codes[0]) - raw.codes.begin();
}

void note_strays(const RawColumn& raw, std::span<const size_t> counts, Notes& notes) {
  const auto note = [&](std::string_view kind, auto fits) {
    const std::optional<size_t> row = find_strays(raw, counts, fits);
    if (!row) return false;
    notes.add(fmt::format("Most cells are {}, but others made text of {{}}.", kind), raw.name,
              fmt::format("one in data row {}", with_commas(*row + 1)));
    return true;
  };
  const auto is_number_with = [](char decimal) {
    return [=](std::string_view text) { return parse_number(text, decimal).has_value(); };
  };
  if (note("numbers", is_number_with('.')) || note("numbers", is_number_with(','))) return;
  note("dates", [](std::string_view text) { return parse_date(text).has_value(); });
}

TypedColumn typed_text(RawColumn& raw, const std::optional<Reading>& numbers) {
  std::vector<size_t> counts(raw.spellings.size());
  for (const int32_t code : raw.codes) {
    if (code != Column::kMissingCode) ++counts[code];
  }
  TypedColumn typed;
  if (!numbers) {
    note_strays(raw, counts, typed.notes);
  } else if (numbers->tally.mixes_units()) {
    typed.notes.add("Numbers with different currency or percent signs made text of {}.", raw.name);
  } else if (numbers->holds_quantities()) {
    typed.notes.add("Numbers are stored as text, and stay text, in {}.", raw.name);
  } else if (numbers->tally.has(Number::kFraction)) {
    typed.notes.add("Decimal numbers with leading zeros made text of {}.", raw.name);
  }
  typed.column = label_column(std::exchange(raw, {}), counts, typed.notes);
  return typed;
}

TypedColumn type_spellings(RawColumn& raw, const DateFormat& format,
                           const Conventions& conventions) {
  const std::vector<std::string_view> spellings = raw.spellings.spellings();
  if (std::optional<Reading> booleans = read_booleans(spellings)) {
    TypedColumn typed;
    std::vector<double> values = take_values(raw, *booleans, typed.notes);
    typed.column = Column(raw.name, ColumnType::kBoolean, std::move(values));
    return typed;
  }

  if (std::optional<DateReading> dates =
          read_dates(raw.name, spellings, format, conventions.date_order)) {
    return typed_dates(raw, std::move(*dates), conventions);
  }
  std::optional<Reading> numbers = read_numbers(spellings, conventions.decimal.value_or('.'));
  if (numbers && numbers->holds_quantities() && !raw.is_declared_text) {
    return typed_numbers(raw, *numbers, conventions);
  }
  return typed_text(raw, numbers);
}

}  // namespace

TypedColumn type_column(RawColumn& raw, const DateFormat& format, const Conventions& conventions) {
  if (raw.form == RawColumn::Form::kNumbers) return typed_numbers(raw, raw.reading, conventions);
  if (raw.form == RawColumn::Form::kDates) {
    return typed_dates(raw, {std::move(raw.reading)}, conventions);
  }
  if (raw.form == RawColumn::Form::kSpellings) return type_spellings(raw, format, conventions);
  return {number_column(raw.name, std::vector<double>(raw.rows, kMissingValue))};
}

}  // namespace assay
