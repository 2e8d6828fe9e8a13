#pragma once

#include <functional>
#include <string>

#include "assay/code/input/text_file.h"

namespace assay::input {

// Reads a notebook's JSON value by value, and keeps nothing of what it skips. nlohmann's parser
// would hold each image twice, gives no line numbers, and refuses the NaN that Python writes.
// Everything here throws Error.
class JsonStream {
 public:
  explicit JsonStream(TextFile& file) : file_(file) {}

  // The first byte of the next value; NUL at the end of the file.
  char peek();
  // The line of the byte last peeked at, from 1.
  size_t line() const { return line_; }

  // Each visit must read or skip one value.
  void each_member(const std::function<void(const std::string& key)>& visit);
  void each_item(const std::function<void()>& visit);

  std::string read_string();
  void skip_value();
  void expect_end();

  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  void expect(char byte, std::string_view name);
  void each_between(char open, char close, const std::function<void()>& visit);
  // Appends the string as it is written, without its quotes, unless `written` is null.
  void pass_string(std::string* written);
  void pass_word();

  TextFile& file_;
  size_t line_ = 1;
  size_t depth_ = 0;
  bool after_return_ = false;
};

}  // namespace assay::input
