#include "assay/code/input/text_file.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/utf8.h"

namespace assay::input {
namespace {

constexpr size_t kChunkBytes = size_t{1} << 16;

void close_unless_standard_input(std::FILE* file) {
  if (file != stdin) std::fclose(file);
}

Error error_of_the_system() {
  return {"UNREADABLE_FILE", std::generic_category().message(errno) + '.'};
}

}  // namespace

TextFile::TextFile(const std::string& path)
    : file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb"), close_unless_standard_input) {
  if (!file_) throw error_of_the_system();
  if (pending().starts_with(kByteOrderMark)) consume(kByteOrderMark.size());
}

void TextFile::read_more() {
  if (std::feof(file_.get()) != 0) return;
  buffer_.resize(kChunkBytes);
  pending_ = {buffer_.data(), std::fread(buffer_.data(), 1, buffer_.size(), file_.get())};
  if (std::ferror(file_.get()) != 0) throw error_of_the_system();
  bytes_read_ += pending_.size();
  if (bytes_read_ > kMostNotebookBytes) {
    throw Error("FILE_TOO_LARGE", fmt::format("It is over {} MiB.", kMostNotebookBytes >> 20),
                "Clear the notebook's outputs.");
  }
  if (pending_.find('\0') != std::string_view::npos) {
    throw Error("BAD_ENCODING", "It holds NUL bytes, so it is UTF-16 or not text.",
                "Save it as UTF-8.");
  }
  hash_.add(pending_);
}

void check_python_size(size_t bytes) {
  if (bytes <= kMostPythonBytes) return;
  throw Error("FILE_TOO_LARGE",
              fmt::format("It holds over {} MiB of code.", kMostPythonBytes >> 20));
}

std::string as_plain_text(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  char previous = '\0';
  for (const char c : bytes) {
    if (c != '\n' || previous != '\r') text += c == '\r' ? '\n' : c;
    previous = c;
  }
  return as_valid_utf8(text);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace assay::input
