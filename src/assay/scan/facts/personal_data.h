#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/scan/facts/column_facts.h"

namespace assay {

struct PersonalValues {
  std::string_view kind;  // "email", "card", ...
  size_t rows = 0;
  bool counted_all = true;  // If not, the search stopped once it was sure, and there are more.
};

struct PersonalData {
  std::vector<PersonalValues> by_value{};
  std::string_view by_name{};  // The kind that the name suggests, if the cells could be that.

  std::vector<std::string> kinds() const;
};

PersonalData find_personal_data(const Column& column, const ColumnFacts& facts);

// Whether one cell could hold such a value, though its column was not found to.
bool may_be_personal(std::string_view cell);

}  // namespace assay
