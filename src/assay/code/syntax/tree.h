#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "assay/code/script.h"
#include "assay/finding/finding.h"

namespace assay::code {

// Python, reduced to what moves data. The comments give a node's `text`, then its children.
enum class Syntax : uint8_t {
  kEmpty,          // A part that was left out, or that means nothing here.
  kName,           // the name
  kNumber,         // its spelling; True and False are 1 and 0
  kString,         // its value
  kFormat,         // pieces of an f-string
  kNone,           //
  kAttribute,      // the name; object
  kSubscript,      // object, keys...
  kSlice,          // start, stop, step
  kCall,           // function, arguments...
  kKeyword,        // the name; value. Also a parameter, with its default.
  kStar,           // value
  kDoubleStar,     // value
  kList,           // items... Also tuples and sets.
  kDict,           // pairs and double stars...
  kPair,           // key, value
  kComprehension,  // item or pair, clauses...
  kForClause,      // target, iterable
  kBinary,         // the operator; left, right. Also comparisons, `and` and `or`.
  kUnary,          // the operator; operand
  kIf,             // (condition, arm)..., last arm. As an expression too.
  kAssign,         // target, value
  kAugment,        // the operator; target, value
  kBlock,          // statements...
  kFor,            // target, iterable, body
  kWhile,          // condition, body
  kFunction,       // the name; parameters, body, decorators
  kClass,          // the name; bases, body
  kReturn,         // value
  kYield,          // value, which is a star for `yield from`
  kImport,         // a module; a name or empty. `import a.b` has no name, and binds `a`.
  kImportFrom,     // a module; keywords, each of an imported name and the name it is bound to
  kGlobal,         // names...
  kDelete,         // target
  kLeaveLoop,      // break or continue
  kRaise,          //
};

struct Node {
  Syntax kind = Syntax::kEmpty;
  uint32_t line = 0;  // Of a method's call, the line of the method's name.
  uint32_t first_line = 0;
  uint32_t last_line = 0;
  uint32_t statement_line = 0;  // Where the statement that it is in begins.
  const struct ParsedCell* cell = nullptr;
  std::string_view text{};
  std::vector<const Node*> children{};

  const Node& operator[](size_t index) const { return *children[index]; }
  bool empty() const { return kind == Syntax::kEmpty; }
};

struct Comment {
  uint32_t line;
  bool alone;  // No code stands before it.
  std::string_view text;
};

struct ParsedCell {
  const Script* script;
  size_t number;
  std::vector<std::string_view> lines{};
  std::vector<Comment> comments{};  // By line.
};

// It refers to the script's text, and must not outlive it.
struct Program {
  const Script* script = nullptr;
  std::vector<const Node*> statements{};
  std::vector<NotChecked> not_checked{};
  bool complete = true;
  std::deque<ParsedCell> cells{};
  std::deque<Node> nodes{};
  std::deque<std::string> strings{};  // Values that differ from their spelling.
};

// It has statements within it.
bool is_compound(const Node& node);

// `from a import b` may mean the module `a.b`.
std::string submodule(std::string_view package, std::string_view name);

Location location_of(const Node& node);

// "train.py, line 3", or "study.ipynb, cell 2, lines 3 to 5".
std::string describe_lines(const ParsedCell& cell, size_t first, size_t last);

// Those on the node's lines, and one that stands alone just above it or above its statement.
std::vector<std::string_view> comments_on(const Node& node);

}  // namespace assay::code
