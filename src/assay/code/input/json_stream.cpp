#include "assay/code/input/json_stream.h"

#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "assay/base/error.h"
#include "assay/base/utf8.h"

namespace assay::input {
namespace {

// Python's own JSON reader gives up at about this depth.
constexpr size_t kDeepestJson = 1000;

bool is_in_json_word(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '-' ||
         c == '+' || c == '.';
}

}  // namespace

char JsonStream::peek() {
  for (; !file_.pending().empty(); file_.consume(1)) {
    const char c = file_.pending().front();
    const bool ends_crlf = std::exchange(after_return_, c == '\r') && c == '\n';
    if (c != ' ' && c != '\t' && c != '\r' && c != '\n') return c;
    if (c == '\r' || (c == '\n' && !ends_crlf)) ++line_;
  }
  return '\0';
}

void JsonStream::each_member(const std::function<void(const std::string&)>& visit) {
  each_between('{', '}', [&] {
    const std::string key = read_string();
    expect(':', "':'");
    visit(key);
  });
}

void JsonStream::each_item(const std::function<void()>& visit) { each_between('[', ']', visit); }

std::string JsonStream::read_string() {
  std::string written;
  pass_string(&written);
  written = as_valid_utf8(written);
  if (written.find('\\') == std::string::npos) return written;
  const auto value = nlohmann::json::parse('"' + written + '"', nullptr, false);
  if (!value.is_string()) refuse("a well-formed string");
  return value;
}

void JsonStream::skip_value() {
  const char first = peek();
  if (first == '{') {
    each_member([this](const std::string& /*key*/) { skip_value(); });
  } else if (first == '[') {
    each_item([this] { skip_value(); });
  } else if (first == '"') {
    pass_string(nullptr);
  } else {
    pass_word();
  }
}

void JsonStream::expect_end() {
  if (peek() != '\0') refuse("the end of the file");
}

void JsonStream::refuse(std::string_view expected) const {
  throw Error("BAD_NOTEBOOK",
              fmt::format("It is not a notebook's JSON: expected {} at line {}.", expected, line_),
              "See whether Jupyter opens it. A merge conflict or a cut download does this.");
}

void JsonStream::expect(char byte, std::string_view name) {
  if (peek() != byte) refuse(name);
  file_.consume(1);
}

void JsonStream::each_between(char open, char close, const std::function<void()>& visit) {
  expect(open, open == '{' ? "an object" : "a list");
  if (++depth_ > kDeepestJson) {
    throw Error("BAD_NOTEBOOK", fmt::format("Its JSON is nested over {} deep.", kDeepestJson));
  }
  for (bool first = true; peek() != close; first = false) {
    if (!first) expect(',', close == '}' ? "',' or '}'" : "',' or ']'");
    visit();
  }
  file_.consume(1);
  --depth_;
}

void JsonStream::pass_string(std::string* written) {
  expect('"', "a string");
  for (bool escaped = false;;) {
    const std::string_view bytes = file_.pending();
    if (bytes.empty()) refuse("the end of a string");
    const std::string_view run = bytes.substr(0, bytes.find('"'));
    // An odd number of backslashes escapes what comes next. They may have begun in the last run.
    const size_t backslashes = run.size() - (run.find_last_not_of('\\') + 1);
    escaped = (backslashes % 2 == 1) != (escaped && backslashes == run.size());
    const bool at_quote = run.size() < bytes.size();
    const bool ends = at_quote && !std::exchange(escaped, false);
    const size_t length = run.size() + (at_quote ? 1 : 0);
    if (written) check_python_size(written->append(ends ? run : bytes.substr(0, length)).size());
    file_.consume(length);
    if (ends) return;
  }
}

void JsonStream::pass_word() {
  if (!is_in_json_word(peek())) refuse("a value");
  while (!file_.pending().empty() && is_in_json_word(file_.pending().front())) file_.consume(1);
}

}  // namespace assay::input
