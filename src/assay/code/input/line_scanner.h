#pragma once

#include <optional>
#include <string_view>

namespace assay::input {

// Follows Python's brackets, strings and backslashes from line to line, to tell where statements
// start: only there is `%` or `!` IPython's.
class LineScanner {
 public:
  bool at_statement_start() const { return depth_ == 0 && quote_.empty() && !continued_; }

  struct Stop {
    size_t column;
    bool is_help;  // The `?` of `name?`; or else the `!` or `%` of `x = !ls`.
  };

  // Takes in a line, up to any IPython syntax within it.
  std::optional<Stop> scan(std::string_view line);

 private:
  // Each returns where to go on.
  size_t pass_quoted(std::string_view line, size_t at);
  size_t pass_code(std::string_view line, size_t at);

  size_t depth_ = 0;
  std::string_view quote_;  // What closes the open string.
  bool continued_ = false;
};

}  // namespace assay::input
