#include "assay/table/text/csv_scanner.h"

#include <bit>
#include <cstring>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/table/cells/word.h"

namespace assay {
namespace {

constexpr size_t kBeyond = std::string::npos;

// Bit i tells whether bytes[i] is `wanted`, for 64 bytes, compared eight at a time.
uint64_t match_bits(const char* bytes, char wanted) {
  uint64_t bits = 0;
  for (size_t offset = 0; offset < 64; offset += 8) {
    uint64_t word = 0;
    std::memcpy(&word, bytes + offset, 8);
    bits |= (matching_bytes(word, wanted) * 0x0002040810204081 >> 56) << offset;
  }
  return bits;
}

}  // namespace

CsvScanner::CsvScanner(std::string& text, size_t start, size_t line, char separator, bool is_last)
    : text_(text),
      position_(start),
      line_(line),
      separator_(separator),
      is_last_(is_last),
      line_feed_{'\n', text.find('\n', start)},
      carriage_return_{'\r', text.find('\r', start)},
      quote_{'"', text.find('"', start)} {}

inline size_t CsvScanner::find_next(Lookahead& lookahead, size_t from) const {
  if (lookahead.at < from) lookahead.at = text_.find(lookahead.wanted, from);
  return lookahead.at;
}

inline size_t CsvScanner::line_end_from(size_t from) {
  const size_t end = std::min(find_next(line_feed_, from), find_next(carriage_return_, from));
  return std::min(end, text_.size());
}

// A CR at the end of a block may be half of a CRLF.
bool CsvScanner::is_row_end(size_t end) const {
  return end != kBeyond && (is_last_ || end + (text_[end] == '\r' ? 1 : 0) < text_.size());
}

bool CsvScanner::next_row(std::vector<Cell>& cells) {
  size_t end = line_end_from(position_);
  if (position_ >= text_.size() || !is_row_end(end)) return false;
  inner_breaks_ = 0;
  had_quotes_ = find_next(quote_, position_) < end;
  if (had_quotes_) {
    const size_t before = cells.size();
    escaped_cells_.clear();
    end = split_quoted(cells);
    if (!is_row_end(end)) {
      cells.resize(before);
      return false;
    }
    for (const size_t index : escaped_cells_) unescape(cells[index]);
  } else {
    split_plain(position_, end, cells);
  }
  had_line_end_ = end < text_.size();
  const bool is_crlf = text_[end] == '\r' && text_[end + 1] == '\n';
  position_ = std::min(end + (is_crlf ? 2 : 1), text_.size());
  line_ += 1 + inner_breaks_;
  return true;
}

void CsvScanner::split_plain(size_t start, size_t end, std::vector<Cell>& cells) const {
  const auto cut = [&](size_t at) {
    cells.push_back(Cell::between(start, at));
    start = at + 1;
  };
  size_t at = start;
  for (; at < end && at + 64 <= text_.size(); at += 64) {
    uint64_t bits = match_bits(text_.data() + at, separator_);
    if (end - at < 64) bits &= (uint64_t{1} << (end - at)) - 1;
    for (; bits != 0; bits &= bits - 1) cut(at + std::countr_zero(bits));
  }
  for (; at < end; ++at) {
    if (text_[at] == separator_) cut(at);
  }
  cut(end);
}

inline bool CsvScanner::ends_cell(size_t at) const {
  return at == text_.size() || text_[at] == separator_ || text_[at] == '\n' || text_[at] == '\r';
}

inline size_t CsvScanner::skip_padding(size_t at) const {
  while ((text_[at] == ' ' || text_[at] == '\t') && text_[at] != separator_) ++at;
  return at;
}

size_t CsvScanner::split_quoted(std::vector<Cell>& cells) {
  for (size_t at = position_;; ++at) {
    size_t open = at;
    if (text_[at] != '"') {
      open = find_next(quote_, at);
      const size_t line_end = line_end_from(at);
      split_plain(at, std::min(open, line_end), cells);
      if (open > line_end) return line_end;
      // The last of those cells is the one with the quote.
      at = cells.back().begin;
      cells.pop_back();
    }
    if (skip_padding(at) == open) {
      at = take_quoted(open, cells);
      if (at == kBeyond) return at;
    } else {
      const size_t start = at;
      while (!ends_cell(at)) ++at;
      cells.push_back(Cell::between(start, at));
    }
    if (text_[at] != separator_) return at;
  }
}

size_t CsvScanner::take_quoted(size_t open, std::vector<Cell>& cells) {
  const size_t line_end = line_end_from(open);
  size_t close = text_.find('"', open + 1);
  bool has_doubled_quote = false;
  while (close != kBeyond && text_[close + 1] == '"') {
    has_doubled_quote = true;
    close = text_.find('"', close + 2);
  }
  if (close == kBeyond) {
    if (!is_last_) return kBeyond;
    throw Error("UNCLOSED_QUOTE",
                fmt::format("line {}: the quote in {} never closes", line_ + inner_breaks_,
                            quote(text_.substr(open, line_end - open))),
                "If the file was cut off, export it again. Else close the quote or remove it.");
  }
  const std::string_view inside = std::string_view(text_).substr(open + 1, close - open - 1);
  size_t end = skip_padding(close + 1);
  if (ends_cell(end)) {
    if (close > line_end) inner_breaks_ += count_line_breaks(inside);
    if (close > line_end || has_doubled_quote) escaped_cells_.push_back(cells.size());
    cells.push_back(Cell::between(open + 1, close));
    return end;
  }
  // The quotes are part of the text, as in "Big" Joe, unless they hide where the cell ends.
  while (!ends_cell(end)) ++end;
  if (!is_row_end(end)) return kBeyond;
  const std::string_view whole = std::string_view(text_).substr(open, end - open);
  if (close > line_end || inside.find(separator_) != kBeyond ||
      std::ranges::count(whole, '"') % 2 != 0) {
    throw Error(
        "BAD_QUOTE",
        fmt::format("line {}: the quote that opens {} does not close at the end of a cell",
                    line_ + inner_breaks_, quote(text_.substr(open, line_end - open))),
        R"(Put such a cell in quotes and write each quote inside it twice (""), not as \".)");
  }
  cells.push_back(Cell::between(open, end));
  return end;
}

// Also makes every line break an LF, so that a cell does not depend on who saved the file.
void CsvScanner::unescape(Cell& cell) {
  uint32_t out = cell.begin;
  for (uint32_t in = cell.begin; in < cell.end; ++in) {
    const char c = text_[in];
    if (c == '"' || (c == '\r' && text_[in + 1] == '\n')) ++in;
    text_[out++] = c == '\r' ? '\n' : c;
  }
  cell.end = out;
}

}  // namespace assay
