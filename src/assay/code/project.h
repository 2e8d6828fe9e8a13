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

 private:
  struct Module {
    const Script* script = nullptr;
    std::once_flag parsed{};
    std::unique_ptr<Program> program{};
  };

  // By absolute path. Only those that are imported are parsed here, and kept.
  mutable std::map<std::string, Module, std::less<>> modules_;
  std::set<std::string, std::less<>> names_;  // Their last names, to rule most imports out at once.
};

}  // namespace assay::code
