#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "assay/table/cells/date_format.h"
#include "assay/table/infer/raw_column.h"

namespace assay {

constexpr const char* kOrderHint =
    "Say which with --date-format: dmy, mdy or ymd, or none if these are not dates.";

struct DateReading {
  Reading reading;  // One value a spelling.
  // The order used for spellings that left it open, if that made any difference.
  std::optional<DateOrder> order{};
  // Another order gives other dates, though in the same sequence.
  bool is_order_assumed = false;
};

// Reads a column's distinct spellings as dates, if all are dates or missing. Throws Error if day
// and month could be swapped to give another sequence. `proved`, the order of the file's other
// dates, is taken where either order does.
std::optional<DateReading> read_dates(const std::string& name,
                                      std::span<const std::string_view> spellings,
                                      const DateFormat& format, std::optional<DateOrder> proved);

std::string_view name_of(DateOrder order);

}  // namespace assay
