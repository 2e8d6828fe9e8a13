#include "assay/table/infer/table_types.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/table/infer/column_type.h"
#include "assay/table/infer/date_column.h"

namespace assay {
namespace {

// What the columns that read only one way have shown.
struct Proofs {
  bool point = false;
  bool comma = false;
  bool day_first = false;
  bool month_first = false;
};

Proofs gather_proofs(std::span<const TypedColumn> columns) {
  Proofs proofs;
  for (const TypedColumn& column : columns) {
    proofs.point |= column.proves.decimal == '.';
    proofs.comma |= column.proves.decimal == ',';
    proofs.day_first |= column.proves.date_order == DateOrder::kDayFirst;
    proofs.month_first |= column.proves.date_order == DateOrder::kMonthFirst;
  }
  return proofs;
}

char decide_decimal(const std::string& name, const std::string& number, const Proofs& proofs,
                    DecimalPoint point, std::optional<char> given) {
  const bool has_point = number.find('.') != std::string::npos;
  if (has_point && point == DecimalPoint::kCertain) return '.';
  if (given) return *given;
  if (has_point && point == DecimalPoint::kUsual) {
    if (proofs.point || !proofs.comma) return '.';
  } else if (proofs.point != proofs.comma) {
    return proofs.point ? '.' : ',';
  }
  throw Error("AMBIGUOUS_NUMBER",
              fmt::format("in column {}, the {} in {} may mark decimals or thousands, and the rest "
                          "of the file does not settle which",
                          quote(name), has_point ? "point" : "comma", quote(number)),
              "Name the decimal mark: --decimal . or --decimal ,");
}

bool has_open_dates(const TypedColumn& typed) {
  return !typed.column && typed.ambiguous_number.empty();
}

// Dates that keep their own sequence either way still move against those of another column.
void check_lone_dates(const RawColumn& column, std::span<const TypedColumn> all,
                      bool has_companion) {
  const auto has_dates = [](const TypedColumn& typed) {
    return has_open_dates(typed) || (typed.column && typed.column->type() == ColumnType::kTime);
  };
  if (!has_companion && std::ranges::count_if(all, has_dates) == 1) return;
  throw Error(
      "AMBIGUOUS_DATE",
      fmt::format("column {} reads both day first and month first, and how it compares with "
                  "{} dates depends on which",
                  quote(column.name), has_companion ? "the other file's" : "the file's other"),
      kOrderHint);
}

template <class Predicate>
void respell_where(std::span<RawColumn> columns, const Respell& respell, Predicate is_needed) {
  std::vector<size_t> indices;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!is_needed(i)) continue;
    indices.push_back(i);
    columns[i] = {columns[i].name, RawColumn::Form::kSpellings};
  }
  if (!indices.empty()) respell(columns, indices);
}

}  // namespace

std::vector<Column> type_columns(std::vector<RawColumn> columns, const ReadOptions& options,
                                 DecimalPoint point, const Respell& respell, Notes& notes) {
  using Form = RawColumn::Form;
  const DateFormat format(options.date_format);
  respell_where(columns, respell, [&](size_t i) {
    return columns[i].form == Form::kLost ||
           (columns[i].form == Form::kNumbers && !columns[i].reading.holds_quantities());
  });
  std::vector<TypedColumn> typed(columns.size());
  parallel_for(columns.size(), [&](size_t i) { typed[i] = type_column(columns[i], format, {}); });

  const Proofs proofs = gather_proofs(typed);
  std::optional<DateOrder> order;
  if (proofs.day_first != proofs.month_first) {
    order = proofs.day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  }
  std::vector<Conventions> conventions(columns.size(), {'.', order, true});
  for (size_t i = 0; i < columns.size(); ++i) {
    if (has_open_dates(typed[i]) && !order) {
      check_lone_dates(columns[i], typed, options.has_companion);
    }
    if (typed[i].ambiguous_number.empty()) continue;
    conventions[i].decimal =
        decide_decimal(columns[i].name, typed[i].ambiguous_number, proofs, point, options.decimal);
  }
  respell_where(columns, respell, [&](size_t i) {
    return !typed[i].column && columns[i].form == Form::kNumbers &&
           conventions[i].decimal != columns[i].reading.decimal;
  });
  parallel_for(columns.size(), [&](size_t i) {
    if (!typed[i].column) typed[i] = type_column(columns[i], format, conventions[i]);
  });

  std::vector<Column> result;
  result.reserve(typed.size());
  for (TypedColumn& each : typed) {
    notes.append(each.notes);
    if (!each.column) throw std::logic_error("a column was left without a type");
    result.push_back(std::move(*each.column));
  }
  return result;
}

}  // namespace assay
