#include "assay/table/text/json_scanner.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "assay/base/error.h"
#include "assay/base/text.h"

namespace assay {
namespace {

bool is_json_number(std::string_view word) {
  const auto take_digits = [&] { return !take_while(word, is_ascii_digit).empty(); };
  take_prefix(word, "-");
  // Python's json module writes these two.
  if (word == "NaN" || word == "Infinity") return true;
  if (!take_digits() || (take_prefix(word, ".") && !take_digits())) return false;
  if (!take_prefix(word, "e") && !take_prefix(word, "E")) return word.empty();
  if (!take_prefix(word, "-")) take_prefix(word, "+");
  return take_digits() && word.empty();
}

}  // namespace

bool JsonScanner::has_more() {
  for (; at_ < text_.size(); ++at_) {
    const char c = text_[at_];
    if (c != ' ' && c != '\n' && c != '\r' && c != '\t') return true;
    // A CR that ends the text is left, since it may be half of a CRLF.
    if (c == '\r' && at_ + 1 == text_.size()) return false;
    if (c == '\n' || (c == '\r' && text_[at_ + 1] != '\n')) ++line_;
  }
  return false;
}

char JsonScanner::peek() {
  if (!has_more()) throw OutOfText{};
  return text_[at_];
}

bool JsonScanner::take(char wanted) {
  if (peek() != wanted) return false;
  ++at_;
  return true;
}

void JsonScanner::expect(char wanted, std::string_view description) {
  if (!take(wanted)) refuse(description);
}

bool JsonScanner::skip_string() {
  bool has_escapes = false;
  for (size_t at = at_ + 1; at < text_.size(); ++at) {
    const char c = text_[at];
    if (c == '"') {
      at_ = at + 1;
      return has_escapes;
    }
    if (c == '\n' || c == '\r') refuse("a string that closes on its line");
    if (c != '\\') continue;
    has_escapes = true;
    ++at;
  }
  throw OutOfText{};
}

Cell JsonScanner::take_string() {
  if (peek() != '"') refuse("a name in double quotes");
  const size_t open = at_;
  if (!skip_string()) return Cell::between(open + 1, at_ - 1);
  const auto string = nlohmann::json::parse(text_.substr(open, at_ - open), nullptr, false);
  if (!string.is_string()) {
    at_ = open;
    refuse("a string with valid escapes");
  }
  const size_t begin = text_.size() + decoded_.size();
  decoded_ += string.get_ref<const std::string&>();
  return Cell::between(begin, text_.size() + decoded_.size());
}

Cell JsonScanner::take_word() {
  std::string_view rest = text_.substr(at_);
  const std::string_view word =
      take_while(rest, [](char c) { return c > ' ' && c != ',' && c != '}'; });
  if (rest.empty()) throw OutOfText{};
  if (!is_json_number(word) && word != "true" && word != "false" && word != "null") {
    refuse("a value");
  }
  at_ += word.size();
  return word == "null" ? Cell{} : Cell::between(at_ - word.size(), at_);
}

Cell JsonScanner::take_array() {
  const size_t open = at_;
  const size_t first_line = line_;
  size_t depth = 0;
  do {
    const char c = peek();
    if (c == '"') {
      skip_string();
      continue;
    }
    if (c == '[') ++depth;
    if (c == ']') --depth;
    ++at_;
  } while (depth > 0);
  // An array left open on one line must not swallow the records after it.
  if (line_ != first_line && !nlohmann::json::accept(text_.substr(open, at_ - open))) {
    at_ = open;
    line_ = first_line;
    refuse("an array that closes");
  }
  return Cell::between(open, at_);
}

std::string_view JsonScanner::view(Cell cell) const {
  if (cell.begin < text_.size()) return cell.in(text_);
  return Cell::between(cell.begin - text_.size(), cell.end - text_.size()).in(decoded_);
}

void JsonScanner::refuse(std::string_view expected) const {
  const std::string_view rest = text_.substr(at_);
  throw Error("BAD_JSON",
              fmt::format("line {}: expected {} at {}", line_, expected,
                          quote(rest.substr(0, rest.find_first_of("\r\n")))),
              "Write one JSON object a line, with no comments and no comma after the last field.");
}

}  // namespace assay
