#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

// A line of a script or a notebook.
struct Location {
  std::string file{};
  size_t cell = 0;  // From 1, among all of a notebook's cells. 0 in a .py file.
  size_t line = 0;  // From 1, within the cell.
  std::string text{};
  size_t file_line = 0;  // In a notebook: the line of the .ipynb file that holds this one.

  auto operator<=>(const Location&) const = default;
};

// "train.py:12", or "train.ipynb:cell 3:2".
std::string place_of(const Location& location);

// Another line that a finding's story passes through.
struct RelatedLocation {
  std::string role;  // Such as "split", "fit" or "evaluation".
  Location location;
};

// Whether a model had been fitted on the rows that it was tried on.
enum class TriedOn { kHeldOutRows, kTrainingRows, kUnknownRows };

std::string_view name_of(TriedOn rows);

// A line that scores a model, or only predicts with it, whether or not anything is wrong there.
struct Evaluation {
  Location location;
  Location fitted_at;
  bool scored = false;
  TriedOn rows = TriedOn::kUnknownRows;

  auto operator<=>(const Evaluation&) const = default;
};

// What an audit of code read and followed.
struct CodeSummary {
  size_t files = 0;
  size_t lines = 0;
  size_t files_that_fit = 0;  // Those in which a model is fitted.
  std::vector<Evaluation> evaluations{};
};

}  // namespace assay
