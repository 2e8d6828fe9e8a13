#pragma once

#include <string>
#include <string_view>

#include "assay/table/text/rows.h"

namespace assay {

// Takes JSON a token at a time, leaving values as they are spelled. Arrow's reader is not used
// because it rounds long integers and stops at a field whose type changes.
class JsonScanner {
 public:
  // Thrown where the text ends inside a token or a record.
  struct OutOfText {};

  // Strings with escapes are decoded onto the end of `decoded`, which is to follow `text`.
  JsonScanner(std::string_view text, size_t line, std::string& decoded)
      : text_(text), line_(line), decoded_(decoded) {}

  // Skips white space, and tells whether any text is left.
  bool has_more();
  char peek();
  bool take(char wanted);
  void expect(char wanted, std::string_view description);

  Cell take_string();
  // A number, true or false; an empty cell for null.
  Cell take_word();
  // With its brackets.
  Cell take_array();

  std::string_view view(Cell cell) const;
  size_t position() const { return at_; }
  size_t line() const { return line_; }
  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  // Moves past the string that starts here, and tells whether it has escapes.
  bool skip_string();

  std::string_view text_;
  size_t at_ = 0;
  size_t line_;
  std::string& decoded_;
};

}  // namespace assay
