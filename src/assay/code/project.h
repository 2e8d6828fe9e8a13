#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>

#include "assay/code/flow/interpreter.h"

namespace assay::code {

// The scripts being checked, and how they import each other.
class Project : public Importer {
 public:
  explicit Project(std::span<const Script> scripts);

  const Program* find(const Program& importer, std::string_view module) const override;
  bool is_beside(const Program& importer, std::string_view module) const override;

  // Whether the script, or one that it imports, so much as names a model or a fit. Most files of a
  // repository do not, and following them would be most of the work.
  bool may_fit_a_model(const Program& program) const;

 private:
  struct Module {
    const Script* script = nullptr;
    std::once_flag parsed{};
    std::unique_ptr<Program> program{};
    bool names_a_fit = false;
    std::vector<std::string> imports{};
  };

  Module* module_named(const Script& importer, std::string_view name) const;

  // By absolute path. Only those that are imported are parsed here, and kept.
  mutable std::map<std::string, Module, std::less<>> modules_;
  std::set<std::string, std::less<>> names_;  // Their last names, to rule most imports out at once.
};

}  // namespace assay::code
