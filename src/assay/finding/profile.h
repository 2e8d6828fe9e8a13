#pragma once

#include <string>
#include <vector>

#include "assay/finding/report.h"

namespace assay {

struct ColumnProfile {
  std::string name;
  std::string type{};
  std::string role{};  // Empty if none was declared.
  size_t missing = 0;
  size_t distinct = 0;
  // As the column spells them. Empty for text, and for personal data.
  std::string least{};
  std::string greatest{};
  std::vector<std::string> samples{};
  std::vector<std::string> personal_data{};  // The kinds found; the samples are then masked.
  bool identifier = false;
};

// A description of a table whose size does not grow with the table's.
struct Profile {
  size_t rows = 0;
  size_t column_count = 0;
  std::vector<ColumnProfile> columns{};  // The first ones, if there are too many.
  std::vector<std::string> notes{};
  Provenance provenance{};
};

}  // namespace assay
