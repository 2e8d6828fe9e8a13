#pragma once

#include <bitset>
#include <optional>
#include <string_view>
#include <vector>

namespace assay::input {

// A pattern in git's dialect. fnmatch has no `**`, and reads broken brackets differently.
class Glob {
 public:
  // Empty for a malformed pattern, which matches nothing in git.
  static std::optional<Glob> parse(std::string_view pattern);

  // Never backtracks, so no pattern is slow.
  bool matches(std::string_view path) const;

 private:
  enum class Takes { kOneByte, kAnyBytes, kAnyFolders };
  struct Step {
    Takes takes;
    std::bitset<256> bytes;
  };

  std::vector<Step> steps_;
};

}  // namespace assay::input
