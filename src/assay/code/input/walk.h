#pragma once

#include <span>
#include <string>
#include <vector>

namespace assay::input {

struct FoundFile {
  std::string path;
  std::string fault{};  // Why it cannot be read, if the walk could tell. It may be a folder.
};

bool is_notebook_name(std::string_view name);

// The scripts and notebooks that the paths name, each once: in the order given, and by name within
// a folder. Throws Error if a path is missing or is a file of another kind.
std::vector<FoundFile> find_python_files(std::span<const std::string> paths);

}  // namespace assay::input
