#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "assay/code/input/notebook.h"
#include "assay/code/script.h"
#include "assay/finding/finding.h"

namespace assay::input {

struct LoadedScripts {
  std::vector<Script> scripts{};
  std::vector<NotChecked> not_checked{};
  bool complete = true;              // False if a file could not be read.
  std::vector<std::string> files{};  // All that were found, read or not.
  // Of the one file read; or of the lines that give each file's own, in order.
  std::string sha256{};
  std::map<std::string, FileLines> notebooks{};  // By path.

  // The line of the .ipynb file that holds a notebook's line; 0 for any other.
  size_t file_line_of(const Location& location) const;
};

// Reads files, folders and "-". Throws Error if a path is wrong, or no Python could be read.
LoadedScripts load_scripts(std::span<const std::string> paths);

}  // namespace assay::input
