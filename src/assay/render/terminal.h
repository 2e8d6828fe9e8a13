#pragma once

#include <string>
#include <string_view>

namespace assay {

// Each byte of a control character, or of what is not UTF-8, as \xNN.
std::string escape_controls(std::string_view text);

// The same, but what is not UTF-8 is \ufffd: all that a saved report keeps of it.
std::string escape_as_saved(std::string_view text);

// Text for a terminal, wrapped to 80 columns. Control characters in it are shown as escapes, so a
// column's name cannot move the cursor or forge a line.
class TerminalText {
 public:
  void blank_line() { text_ += '\n'; }

  // Lines after the first are indented as far as `lead` is long. `lead` is our own ASCII.
  void paragraph(std::string_view lead, std::string_view text);

  // Not wrapped, so that a search of a log finds it.
  void line(std::string_view lead, std::string_view text);

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace assay
