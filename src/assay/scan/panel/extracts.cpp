#include "assay/scan/panel/extracts.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/scan/panel/series.h"
#include "assay/table/cells/date.h"
#include "assay/table/cells/letter_case.h"
#include "assay/table/dictionary.h"
#include "assay/table/time_axis.h"

namespace assay {
namespace {

// Words are numbered in steps of this, beyond any amount.
constexpr double kWordStep = 0x1p900;

bool is_word(double cell) { return cell >= kWordStep && std::isfinite(cell); }

// What a text means, whichever type its column was read as.
double meaning_of_text(std::string_view text, Dictionary& words, bool as_spelled) {
  if (as_spelled) return kWordStep * (words.code_of(text) + 1);
  const std::string plain = fold_case(trim(text));
  if (const auto number = spelled_number(plain)) return *number;
  if (const auto date = parse_settled_date(trim(text))) return *date;
  if (plain == "true" || plain == "yes") return 1;
  if (plain == "false" || plain == "no") return 0;
  return plain.empty() ? kNoValue : kWordStep * (words.code_of(plain) + 1);
}

std::vector<double> meanings_of_levels(const Column& column, Dictionary& words, bool as_spelled) {
  std::vector<double> meanings;
  meanings.reserve(column.levels().size());
  for (const std::string& level : column.levels()) {
    meanings.push_back(meaning_of_text(level, words, as_spelled));
  }
  return meanings;
}

std::vector<double> meanings_of_cells(const Column& column, Dictionary& words, bool as_spelled) {
  if (!column.is_text()) return {column.values().begin(), column.values().end()};
  return values_by_code(column.codes(), meanings_of_levels(column, words, as_spelled));
}

// 20240131 or 01/2024 beside a column of dates.
Column as_dates_if_possible(const Column& column, ColumnType other) {
  if (other != ColumnType::kTime) return column;
  try {
    Column axis = as_time_axis(column);
    if (axis.type() == ColumnType::kTime) return axis;
    return column;
  } catch (const Error&) {
    return column;
  }
}

bool tells_spellings_apart(const Column& column) {
  Dictionary words;
  const Column meanings("", ColumnType::kReal, meanings_of_levels(column, words, false));
  return distinct_values(meanings).count() < column.levels().size();
}

// Codes for the rows of `now`, then for those of `then`.
Distinct shared_key(const Column& now, const Column& then) {
  const bool as_spelled = now.is_text() && then.is_text() &&
                          (tells_spellings_apart(now) || tells_spellings_apart(then));
  Dictionary words;
  std::vector<double> cells =
      meanings_of_cells(as_dates_if_possible(now, then.type()), words, as_spelled);
  std::ranges::copy(meanings_of_cells(as_dates_if_possible(then, now.type()), words, as_spelled),
                    std::back_inserter(cells));
  return distinct_values(Column("", ColumnType::kReal, std::move(cells)));
}

void pair_equal_keys(std::vector<double> keys, size_t rows_now, MatchedRows& matched) {
  const Distinct key = distinct_values(Column("", ColumnType::kReal, std::move(keys)));
  struct Holders {
    uint32_t now = 0;
    uint32_t then = 0;
    Row row_then = 0;
  };
  std::vector<Holders> holders(key.count());
  for (size_t row = 0; row < key.codes.size(); ++row) {
    if (key.codes[row] < 0) continue;
    Holders& of_key = holders[key.codes[row]];
    ++(row < rows_now ? of_key.now : of_key.then);
    if (row >= rows_now) of_key.row_then = static_cast<Row>(row - rows_now);
  }
  for (Row row = 0; row < rows_now; ++row) {
    if (key.codes[row] < 0 || holders[key.codes[row]].then == 0) continue;
    const Holders& of_key = holders[key.codes[row]];
    if (of_key.now > 1 || of_key.then > 1) {
      ++matched.ambiguous;
    } else {
      matched.now.push_back(row);
      matched.then.push_back(of_key.row_then);
    }
  }
}

// A value that has gone, and whose rows mostly hold one that is new, was only renamed.
void undo_renaming(CellPairs& cells) {
  constexpr size_t kFewestRows = 3;
  constexpr double kEmpty = -std::numeric_limits<double>::infinity();
  const auto keyed = [&](double cell) { return std::isnan(cell) ? kEmpty : cell; };
  std::map<std::pair<double, double>, size_t> moves;
  for (size_t i = 0; i < cells.now.size(); ++i)
    ++moves[{keyed(cells.then[i]), keyed(cells.now[i])}];
  std::map<double, size_t> rows_then;
  std::set<double> values_now;
  for (const auto& [move, rows] : moves) {
    rows_then[move.first] += rows;
    values_now.insert(move.second);
  }
  std::map<double, double> renamed;
  for (const auto& [move, rows] : moves) {
    const auto [from, to] = move;
    const bool is_new = to == kEmpty || !rows_then.contains(to);
    const bool is_usual = rows == rows_then[from]
                              ? rows >= kFewestRows || 4 * moves.size() < cells.now.size()
                              : 2 * rows > rows_then[from];
    if ((is_word(from) || is_word(to)) && !values_now.contains(from) && is_new && is_usual) {
      renamed[from] = to == kEmpty ? kNoValue : to;
    }
  }
  for (double& cell : cells.then) {
    if (const auto found = renamed.find(keyed(cell)); found != renamed.end()) cell = found->second;
  }
}

// The step to which a column was cut or rounded, if that is all that sets it apart from the other.
double coarser_step(const CellPairs& cells, bool are_dates) {
  const double step = are_dates ? kSecondsPerDay : 1;
  double widest = 0;
  for (size_t i = 0; i < cells.now.size(); ++i) {
    widest = std::max(widest, std::abs(cells.now[i] - cells.then[i]));
  }
  const auto is_coarse = [&](const std::vector<double>& values) {
    std::set<double> some;
    for (const double value : values) {
      if (std::isnan(value)) continue;
      if (std::fmod(value, step) != 0) return false;
      if (some.size() < 3) some.insert(value);
    }
    return some.size() == 3;
  };
  if (widest < step && (is_coarse(cells.now) || is_coarse(cells.then))) return step;
  return are_dates ? 0.999 : 0;
}

void undo_rounding(CellPairs& cells, const Column& now, const Column& then) {
  const double step =
      coarser_step(cells, now.type() == ColumnType::kTime || then.type() == ColumnType::kTime);
  const Precision first = precision_of(now);
  const Precision second = precision_of(then);
  for (size_t i = 0; i < cells.now.size(); ++i) {
    const double cell = cells.now[i];
    if (is_word(cell)) continue;
    const double tolerance = std::max({step, first.at(cell), second.at(cell)});
    if (std::abs(cell - cells.then[i]) <= tolerance) cells.then[i] = cell;
  }
}

}  // namespace

MatchedRows match_rows(const Dataset& data, const Table& now, const Table& then) {
  std::vector<size_t> key_columns;
  if (data.entities) key_columns.push_back(data.entities->column);
  if (data.periods) key_columns.push_back(data.periods->column);
  if (key_columns.empty()) {
    return {.problem = "Rows are matched by entity and time (--entity, --time-column)."};
  }
  std::vector<double> keys(now.rows() + then.rows());
  std::vector<std::string> names;
  for (const size_t column : key_columns) {
    names.push_back(now.column(column).name());
    const std::optional<size_t> other = then.find(names.back());
    if (!other)
      return {.problem = fmt::format("The earlier extract has no {}.", quote(names.back()))};
    const Distinct part = shared_key(now.column(column), then.column(*other));
    for (size_t row = 0; row < keys.size(); ++row) {
      keys[row] = part.codes[row] < 0
                      ? kNoValue
                      : keys[row] * static_cast<double>(part.count()) + part.codes[row];
    }
  }
  MatchedRows matched;
  pair_equal_keys(std::move(keys), now.rows(), matched);
  if (matched.now.empty()) {
    matched.problem =
        matched.ambiguous > 0
            ? fmt::format("No row is singled out by {}.", quote_all(names))
            : fmt::format("No row has the same {} in both extracts.", quote_all(names));
  }
  return matched;
}

std::optional<CellPairs> pair_cells(const Column& now, const Column& then,
                                    const MatchedRows& rows) {
  const Column first = as_dates_if_possible(now, then.type()).take(rows.now);
  const Column second = as_dates_if_possible(then, now.type()).take(rows.then);
  Dictionary words;
  CellPairs cells{meanings_of_cells(first, words, false), meanings_of_cells(second, words, false)};
  undo_rounding(cells, first, second);
  size_t differing = 0;
  for (size_t i = 0; i < cells.now.size(); ++i) differing += cells.changed(i) ? 1 : 0;
  cells.is_text = words.size() > 0 && first.is_text() && second.is_text();
  if (differing > 0 && words.size() > 0) undo_renaming(cells);

  size_t filled = 0;
  size_t of_another_kind = 0;
  const bool one_is_dates =
      (first.type() == ColumnType::kTime) != (second.type() == ColumnType::kTime) &&
      !first.is_text() && !second.is_text();
  for (size_t i = 0; i < cells.now.size(); ++i) {
    if (std::isnan(cells.now[i]) || std::isnan(cells.then[i])) continue;
    ++filled;
    const bool differs_in_kind = one_is_dates || is_word(cells.now[i]) != is_word(cells.then[i]);
    of_another_kind += differs_in_kind && cells.changed(i) ? 1 : 0;
  }
  if (2 * of_another_kind > filled) return std::nullopt;
  return cells;
}

}  // namespace assay
