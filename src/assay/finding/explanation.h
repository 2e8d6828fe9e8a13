#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/finding/report.h"

namespace assay {

// A forbidden column's part of one window's leakage.
struct WindowShare {
  Window window = Window::kPooled;
  double leakage = 0;
  double of_leakage = 0;
};

// Everything that an audit holds about one column.
struct Explanation {
  ColumnRecord column{};
  std::vector<WindowShare> shares{};
  std::optional<Suspect> suspect{};
  std::optional<std::string> known_because{};
  // The audit, with only the findings and silenced ones that name the column.
  Report report{};
};

// Throws Error if the report is no audit or has no such column.
Explanation explain_column(Report report, const std::string& name);

}  // namespace assay
