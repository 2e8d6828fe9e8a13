#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "assay/code/input/glob.h"

namespace assay::input {

// What git would ignore in one folder. The user's global excludes and the index are not read, so
// every checkout of a project gives the same answer.
class GitIgnore {
 public:
  // With the rules of the folders above it, if it is in a repository.
  static GitIgnore of_folder(const std::filesystem::path& folder);

  // For a folder directly in this one. A repository of its own starts afresh.
  GitIgnore inside(const std::filesystem::path& subfolder) const;

  bool ignores(std::string_view name, bool is_folder) const;

 private:
  struct Pattern {
    Glob glob;
    bool negated;
    bool only_folders;
    bool anchored;  // Matched against the path from its file's folder, not against the name.
  };
  struct PatternFile {
    std::shared_ptr<const std::vector<Pattern>> patterns;
    std::string way_down;  // From the file's folder to this one: "" or "a/b/".
  };

  void add_patterns(std::string_view text);

  std::vector<PatternFile> files_;  // Nearest first, each from its last line: the first match wins.
};

}  // namespace assay::input
