#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace assay {

// A fault that the user can mend. The fronts show it and exit 2.
class Error : public std::runtime_error {
 public:
  // `code` is stable (UPPER_SNAKE), `message` says what is wrong and where, `hint` what to do.
  Error(std::string code, const std::string& message, std::string hint = {})
      : std::runtime_error(message), code_(std::move(code)), hint_(std::move(hint)) {}

  const std::string& code() const { return code_; }
  const std::string& hint() const { return hint_; }

 private:
  std::string code_;
  std::string hint_;
};

}  // namespace assay
