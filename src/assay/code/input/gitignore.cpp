#include "assay/code/input/gitignore.h"

#include <algorithm>

#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/base/text.h"
#include "assay/code/input/text_file.h"

namespace assay::input {
namespace {

namespace fs = std::filesystem;

// Empty if it cannot be read. Git goes on too, and no script is missed for it.
std::string git_file_text(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return {};
  try {
    return read_file(path, kMostPythonBytes, "a file of git", "UNREADABLE_FILE");
  } catch (const Error&) {
    return {};
  }
}

bool is_repository(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / ".git", ignored);
}

// In a submodule or a worktree, .git is a file that points to the real one.
fs::path exclude_file_of(const fs::path& repository) {
  constexpr std::string_view kPointer = "gitdir:";
  fs::path git = repository / ".git";
  if (const std::string text = git_file_text(git); text.starts_with(kPointer)) {
    git = repository / trim(std::string_view(text).substr(kPointer.size()));
  }
  return git / trim(git_file_text(git / "commondir")) / "info/exclude";
}

std::string_view without_unescaped_trailing_spaces(std::string_view line) {
  size_t end = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] == ' ') continue;
    if (line[at] == '\\') ++at;
    end = at + 1;
  }
  return line.substr(0, end);
}

}  // namespace

GitIgnore GitIgnore::of_folder(const fs::path& folder) {
  std::error_code ignored;
  std::vector<fs::path> way_up = {fs::canonical(folder, ignored)};
  while (!is_repository(way_up.back()) && way_up.back().has_relative_path()) {
    way_up.push_back(way_up.back().parent_path());
  }
  if (!is_repository(way_up.back())) way_up.resize(1);
  GitIgnore rules;
  for (; !way_up.empty(); way_up.pop_back()) rules = rules.inside(way_up.back());
  return rules;
}

GitIgnore GitIgnore::inside(const fs::path& subfolder) const {
  GitIgnore rules;
  if (is_repository(subfolder)) {
    rules.add_patterns(git_file_text(exclude_file_of(subfolder)));
  } else {
    rules = *this;
    for (PatternFile& file : rules.files_) file.way_down += subfolder.filename().string() + '/';
  }
  std::error_code ignored;
  const fs::path own = subfolder / ".gitignore";
  if (!fs::is_symlink(own, ignored)) rules.add_patterns(git_file_text(own));
  return rules;
}

bool GitIgnore::ignores(std::string_view name, bool is_folder) const {
  for (const PatternFile& file : files_) {
    const std::string path = file.way_down + std::string(name);
    for (const Pattern& pattern : *file.patterns) {
      if (pattern.only_folders && !is_folder) continue;
      if (pattern.glob.matches(pattern.anchored ? path : name)) return !pattern.negated;
    }
  }
  return false;
}

void GitIgnore::add_patterns(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  auto patterns = std::make_shared<std::vector<Pattern>>();
  while (!text.empty()) {
    std::string_view line = take_line(text);
    if (line.ends_with('\r')) line.remove_suffix(1);
    line = without_unescaped_trailing_spaces(line);
    if (line.empty() || line.starts_with('#')) continue;
    const bool negated = line.starts_with('!');
    if (negated) line.remove_prefix(1);
    const bool only_folders = line.ends_with('/');
    if (only_folders) line.remove_suffix(1);
    const bool anchored = line.find('/') != std::string_view::npos;
    if (line.starts_with('/')) line.remove_prefix(1);
    if (auto glob = Glob::parse(line)) {
      patterns->push_back({std::move(*glob), negated, only_folders, anchored});
    }
  }
  std::ranges::reverse(*patterns);
  if (!patterns->empty()) files_.insert(files_.begin(), {std::move(patterns), ""});
}

}  // namespace assay::input
