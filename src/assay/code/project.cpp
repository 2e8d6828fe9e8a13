#include "assay/code/project.h"

#include <algorithm>
#include <filesystem>

#include "assay/code/library/library.h"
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
    if (dots == 0 || up + 1 == dots) {
      places.push_back(relative.empty() ? folder : folder / relative);
    }
    if (dots == 0) places.push_back(folder / "src" / relative);
  }
  return places;
}

bool names_a_fit(const Node& node) {
  if (node.kind == Syntax::kKeyword || node.kind == Syntax::kAttribute ||
      node.kind == Syntax::kName) {
    if (node.text == "exec") return false;
    const std::optional<Op> op = function_op(node.text);
    if (op >= Op::kCrossValidate || op == Op::kTrainTestSplit || op == Op::kNotFollowed)
      return true;
  }
  if (node.kind != Syntax::kCall) return false;
  const std::string_view name = node[0].text;
  const std::optional<Op> method = data_method_op(name);
  return fits_its_receiver(name) || method == Op::kBackward || method == Op::kNotFollowed ||
         name == "train" || name == "cv";
}

std::vector<std::string> modules_named_in(const Program& program) {
  std::vector<std::string> modules;
  for (const Node& node : program.nodes) {
    if (node.kind != Syntax::kImport && node.kind != Syntax::kImportFrom) continue;
    modules.emplace_back(node.text);
    for (const Node* name : node.children) {
      if (name->kind == Syntax::kKeyword) modules.push_back(submodule(node.text, name->text));
    }
  }
  std::erase_if(modules, is_known_library);
  return modules;
}

}  // namespace

Project::Project(std::span<const Script> scripts) {
  for (const Script& script : scripts) {
    const fs::path path = absolute_path_of(script);
    modules_[path.string()].script = &script;
    names_.insert((path.stem() == "__init__" ? path.parent_path() : path).stem().string());
  }
}

Project::Module* Project::module_named(const Script& importer, std::string_view name) const {
  const bool names_a_package = name.ends_with('.');
  if (!names_a_package && !names_.contains(name.substr(name.rfind('.') + 1))) return nullptr;
  for (const fs::path& place : places_of(importer, name)) {
    for (const auto* ending : {".py", "/__init__.py"}) {
      const auto found = modules_.find(place.string() + ending);
      if (found == modules_.end() || found->second.script == &importer) continue;
      Module& module = found->second;
      std::call_once(module.parsed, [&] {
        module.program = parse(*module.script);
        module.names_a_fit = std::ranges::any_of(module.program->nodes, names_a_fit);
        module.imports = modules_named_in(*module.program);
      });
      return &module;
    }
  }
  return nullptr;
}

const Program* Project::find(const Program& importer, std::string_view module) const {
  const Module* found = module_named(*importer.script, module);
  return found == nullptr ? nullptr : found->program.get();
}

bool Project::may_fit_a_model(const Program& program) const {
  if (std::ranges::any_of(program.nodes, names_a_fit)) return true;
  std::vector<const Module*> queue;
  std::set<const Module*> seen;
  const auto add_imports = [&](const Script& importer, std::span<const std::string> names) {
    for (const std::string& name : names) {
      const Module* found = module_named(importer, name);
      if (found != nullptr && seen.insert(found).second) queue.push_back(found);
    }
  };
  add_imports(*program.script, modules_named_in(program));
  while (!queue.empty() && !queue.back()->names_a_fit) {
    const Module* next = queue.back();
    queue.pop_back();
    add_imports(*next->script, next->imports);
  }
  return !queue.empty();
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
