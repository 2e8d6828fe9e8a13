#pragma once

#include <optional>
#include <string>

#include "assay/table/cells/date_format.h"
#include "assay/table/infer/raw_column.h"
#include "assay/table/notes.h"

namespace assay {

// How a file writes what a column alone may leave open.
struct Conventions {
  std::optional<char> decimal{};
  std::optional<DateOrder> date_order{};
  bool are_final = false;  // Every other column has been heard.
};

struct TypedColumn {
  std::optional<Column> column{};  // Empty while it needs a convention that was not given.
  Notes notes{};
  Conventions proves{};
  std::string ambiguous_number{};  // Set if the decimal mark is what it needs.
};

// Decides the type of a column. `raw` is used up if a column results. Throws Error.
TypedColumn type_column(RawColumn& raw, const DateFormat& format, const Conventions& conventions);

}  // namespace assay
