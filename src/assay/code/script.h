#pragma once

#include <string>
#include <vector>

namespace assay {

// Python text in UTF-8 with \n line ends. Magics and shell lines are gone, and every line that is
// left has kept its number.
struct CodeCell {
  size_t number = 0;  // From 1, among all of a notebook's cells. 0 for the whole of a .py file.
  std::string text{};
};

struct Script {
  std::string path;
  std::vector<CodeCell> cells{};
};

}  // namespace assay
