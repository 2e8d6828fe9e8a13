#include "assay/table/text/text_stream.h"

#include <cerrno>

#include <arrow/util/utf8.h>
#include <iconv.h>

#include "assay/base/error.h"
#include "assay/base/text.h"

namespace assay {
namespace {

// A block and its cells stay in the second-level cache while its columns are converted.
constexpr size_t kBlockBytes = size_t{1} << 20;

bool is_utf8_text(std::string_view text) {
  return text.find('\0') == std::string_view::npos && arrow::util::ValidateUTF8(text);
}

// The size of the lines before the first that is not text.
size_t good_lines_size(std::string_view text) {
  size_t start = 0;
  for (size_t end = text.find_first_of("\r\n");
       end != std::string_view::npos && is_utf8_text(text.substr(start, end - start));
       end = text.find_first_of("\r\n", start)) {
    start = end + 1;
  }
  return start;
}

}  // namespace

TextStream::TextStream(const Source& source, const std::string& encoding, Sha256* hash)
    : bytes_(source, hash),
      block_bytes_(bytes_.is_compressed() ? kBlockBytes
                                          : std::min(kBlockBytes, source.size() + 1)) {
  arrow::util::InitializeUTF8();
  if (encoding.empty()) return;
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    throw Error("BAD_ENCODING", "--encoding " + quote(encoding) + " is not a known encoding",
                "Use a name from iconv --list, such as windows-1252, latin1 or utf-16.");
  }
  converter_ = {converter, iconv_close};
}

void TextStream::read(Block& block) {
  std::string& text = block.text;
  const size_t kept = cut_character_.size();
  text.resize(kept + block_bytes_);
  cut_character_.copy(text.data(), kept);
  cut_character_.clear();
  const size_t size = bytes_.read(std::span(text).subspan(kept));
  text.resize(kept + size);
  block.is_last = size < block_bytes_;
  block.share_read = bytes_.share_read();

  const bool converted = !converter_ || convert(text);
  const bool is_good = check_utf8(text, block.is_last || converter_) && converted;
  block.stops_at_bad_bytes = !is_good || (block.is_last && !cut_character_.empty());
  if (std::exchange(at_start_, false) && text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
}

bool TextStream::check_utf8(std::string& text, bool must_be_whole) {
  for (size_t back = 1; !must_be_whole && back <= std::min<size_t>(3, text.size()); ++back) {
    if (static_cast<unsigned char>(text[text.size() - back]) < 0xC0) continue;
    cut_character_ = text.substr(text.size() - back);
    text.resize(text.size() - back);
    break;
  }
  if (is_utf8_text(text)) return true;
  text.resize(good_lines_size(text));
  return false;
}

bool TextStream::convert(std::string& text) {
  // A character takes at most four bytes.
  std::string utf8(4 * text.size(), '\0');
  char* in = text.data();
  char* out = utf8.data();
  size_t in_left = text.size();
  size_t out_left = utf8.size();
  const bool failed = iconv(converter_.get(), &in, &in_left, &out, &out_left) == size_t(-1);
  const bool is_good = !failed || errno == EINVAL;
  cut_character_.assign(in, in_left);
  text.assign(utf8.data(), out);
  return is_good;
}

}  // namespace assay
