#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "assay/code/input/text_file.h"
#include "assay/code/script.h"

namespace assay::input {

// For each cell's number, the line of the .ipynb file on which each of its lines starts.
using FileLines = std::map<size_t, std::vector<uint32_t>>;

struct Notebook {
  std::vector<CodeCell> cells{};  // Those of code that are not blank, with their magics still in.
  FileLines file_lines{};
  std::string other_language{};  // Empty if it is Python, or does not say.
};

// nbformat 3 or 4. Throws Error.
Notebook read_notebook(TextFile& file);

}  // namespace assay::input
