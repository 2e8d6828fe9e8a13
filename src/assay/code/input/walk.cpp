#include "assay/code/input/walk.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/code/input/gitignore.h"

namespace assay::input {
namespace {

namespace fs = std::filesystem;

bool is_python_name(std::string_view name) {
  return lower_ascii(name).ends_with(".py") || is_notebook_name(name);
}

// The locks of Emacs and the resource forks of macOS borrow a script's name.
bool is_sidecar(std::string_view name) { return name.starts_with(".#") || name.starts_with("._"); }

bool is_not_the_users_code(const fs::path& folder) {
  constexpr std::array<std::string_view, 4> kNames = {".git", ".ipynb_checkpoints", "site-packages",
                                                      "node_modules"};
  std::error_code ignored;
  return std::ranges::count(kNames, folder.filename().string()) > 0 ||
         fs::exists(folder / "pyvenv.cfg", ignored) || fs::exists(folder / "conda-meta", ignored);
}

std::string without_leading_dots(std::string_view path) {
  while (path.starts_with("./") && path.size() > 2 && path[2] != '/') path.remove_prefix(2);
  return std::string(path);
}

class FolderWalk {
 public:
  void add_named(const std::string& path) {
    if (path == "-") {
      add_once(path, {path});
      return;
    }
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) {
      throw Error(status.type() == fs::file_type::not_found ? "FILE_NOT_FOUND" : "UNREADABLE_FILE",
                  fmt::format("Cannot open {}: {}.", quote(path), error.message()));
    }
    if (fs::is_directory(status)) {
      add_folder(path, GitIgnore::of_folder(path));
    } else if (fs::is_regular_file(status) && is_python_name(path)) {
      add_file(path);
    } else {
      throw Error("UNSUPPORTED_FORMAT",
                  fmt::format("{} is not a .py file, an .ipynb file or a folder.", quote(path)),
                  "To read it as Python all the same, use: assay code - < FILE");
    }
  }

  std::vector<FoundFile> take_files() { return std::move(files_); }

 private:
  void add_once(const std::string& identity, FoundFile file) {
    if (seen_.insert(identity).second) files_.push_back(std::move(file));
  }

  void add_file(const fs::path& path, std::string fault = {}) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (error) {
      fault = error.message() + '.';
    } else if (fault.empty() && !fs::is_regular_file(real, error)) {
      fault = "It is not a regular file.";
    }
    add_once(error ? path : real, {without_leading_dots(path.string()), std::move(fault)});
  }

  // NOLINTNEXTLINE(misc-no-recursion): the system's limit on a path's length bounds the depth.
  void add_folder(const fs::path& folder, const GitIgnore& rules) {
    std::error_code error;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator();
         next.increment(error)) {
      entries.push_back(*next);
    }
    if (error) add_file(folder, error.message() + '.');
    std::ranges::sort(entries);
    for (const fs::directory_entry& entry : entries) {
      const std::string name = entry.path().filename();
      // Like git, this follows no link to a folder.
      const bool is_link = entry.is_symlink(error);
      if (entry.is_directory(error)) {
        if (is_link || rules.ignores(name, true) || is_not_the_users_code(entry)) continue;
        add_folder(entry, rules.inside(entry));
      } else if (is_python_name(name) && !is_sidecar(name) && !rules.ignores(name, false)) {
        add_file(entry);
      }
    }
  }

  std::vector<FoundFile> files_;
  std::set<std::string> seen_;
};

}  // namespace

bool is_notebook_name(std::string_view name) { return lower_ascii(name).ends_with(".ipynb"); }

std::vector<FoundFile> find_python_files(std::span<const std::string> paths) {
  FolderWalk walk;
  for (const std::string& path : paths) walk.add_named(path);
  return walk.take_files();
}

}  // namespace assay::input
