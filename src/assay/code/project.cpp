#include "assay/code/project.h"

#include <algorithm>
#include <filesystem>

#include "assay/code/syntax/parse.h"

namespace assay::code {
namespace {

namespace fs = std::filesystem;

// A project is run from the script's folder, or from one above it.
constexpr size_t kFoldersAbove = 3;

fs::path absolute_path_of(const Script& script) {
  std::error_code ignored;
  return fs::absolute(script.path, ignored).lexically_normal();
}

// Where a module's file or package may be, less the extension, nearest first.
std::vector<fs::path> places_of(const Script& importer, std::string_view module) {
  const size_t dots = std::min(module.find_first_not_of('.'), module.size());
  std::string relative(module.substr(dots));
  std::ranges::replace(relative, '.', '/');
  std::vector<fs::path> places;
  fs::path folder = absolute_path_of(importer).parent_path();
  for (size_t up = 0; up < (dots == 0 ? kFoldersAbove + 1 : dots);
       ++up, folder = folder.parent_path()) {
    if (dots == 0 || up + 1 == dots)
      places.push_back(relative.empty() ? folder : folder / relative);
    if (dots == 0) places.push_back(folder / "src" / relative);
  }
  return places;
}

}  // namespace

Project::Project(std::span<const Script> scripts) {
  for (const Script& script : scripts) {
    const fs::path path = absolute_path_of(script);
    modules_[path.string()].script = &script;
    names_.insert((path.stem() == "__init__" ? path.parent_path() : path).stem().string());
  }
}

const Program* Project::find(const Program& importer, std::string_view module) const {
  const bool names_a_package = module.ends_with('.');
  if (!names_a_package && !names_.contains(module.substr(module.rfind('.') + 1))) return nullptr;
  for (const fs::path& place : places_of(*importer.script, module)) {
    for (const auto* ending : {".py", "/__init__.py"}) {
      const auto found = modules_.find(place.string() + ending);
      if (found == modules_.end() || found->second.script == importer.script) continue;
      Module& entry = found->second;
      std::call_once(entry.parsed, [&] { entry.program = parse(*entry.script); });
      return entry.program.get();
    }
  }
  return nullptr;
}

bool Project::is_beside(const Program& importer, std::string_view module) const {
  if (module.starts_with('.')) return true;
  const size_t dot = module.rfind('.');
  if (dot == std::string_view::npos) return false;
  return std::ranges::any_of(places_of(*importer.script, module.substr(0, dot)),
                             [](const fs::path& place) {
                               std::error_code ignored;
                               return fs::exists(place.string() + ".py", ignored) ||
                                      fs::exists(place / "__init__.py", ignored);
                             });
}

}  // namespace assay::code
