#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "assay/base/sha256.h"

namespace assay::input {

constexpr size_t kMostPythonBytes = size_t{16} << 20;
constexpr size_t kMostNotebookBytes = size_t{512} << 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// One pass over a file, or over standard input for "-". Its Errors do not name the file.
class TextFile {
 public:
  explicit TextFile(const std::string& path);

  // The bytes that have been read and not yet consumed. Empty only at the end.
  std::string_view pending() {
    if (pending_.empty()) read_more();
    return pending_;
  }
  void consume(size_t bytes) { pending_.remove_prefix(bytes); }

  // Call it once, at the end.
  std::string sha256() { return hash_.finish(); }

 private:
  void read_more();

  std::unique_ptr<std::FILE, void (*)(std::FILE*)> file_;
  std::string buffer_;
  std::string_view pending_;
  size_t bytes_read_ = 0;
  Sha256 hash_;
};

// Throws Error if this is more Python than a file may hold.
void check_python_size(size_t bytes);

// As valid UTF-8, with \n for every kind of line end.
std::string as_plain_text(std::string_view bytes);

// Removes the first line of `text`, and returns it without its \n.
std::string_view take_line(std::string_view& text);

}  // namespace assay::input
