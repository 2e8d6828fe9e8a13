#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace assay::code {

// A node of tree-sitter's tree, copied out in one pass: its own accessors walk from the root.
struct Concrete {
  std::string_view type;
  std::string_view field;  // Its role in its parent. Empty if it has none.
  std::string_view text;
  uint32_t first_line = 0;  // From 1.
  uint32_t last_line = 0;
  bool named = false;  // Not a keyword or punctuation.
  std::vector<Concrete> children{};

  const Concrete* child(std::string_view role) const;
  std::vector<const Concrete*> named_children() const;
};

struct TopLevelStatement {
  enum class Fault { kNone, kSyntax, kTooDeep };

  Concrete tree;
  Fault fault = Fault::kNone;
  uint32_t fault_line = 0;
};

struct SourceComment {
  uint32_t line;
  std::string_view text;
};

struct ConcreteText {
  std::vector<TopLevelStatement> statements;
  std::vector<SourceComment> comments;
};

// Python itself refuses brackets past 200 deep and blocks past 100.
inline constexpr size_t kDeepestSyntax = 400;

// Null if the text is too long, or so far from Python that the parser gave up.
std::optional<ConcreteText> read_syntax(std::string_view text);

}  // namespace assay::code
