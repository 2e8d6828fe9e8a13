#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/table/cells/spelling.h"
#include "assay/table/notes.h"

namespace assay {

// Where a cell lies in a block's text.
struct Cell {
  uint32_t begin = 0;
  uint32_t end = 0;

  static Cell between(size_t begin, size_t end) {
    return {static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
  }
  std::string_view in(std::string_view text) const {
    return trim_cell({text.data() + begin, size_t{end} - begin});
  }
};

// A stretch of a text file: read first, then split into rows, then converted.
struct Block {
  std::string text;
  bool is_last = false;
  bool stops_at_bad_bytes = false;
  double share_read = 0;

  std::vector<Cell> cells;  // Row after row.
  size_t rows = 0;
  size_t columns = 0;

  std::string_view cell(size_t row, size_t column) const {
    return column < columns ? cells[row * columns + column].in(text) : std::string_view();
  }
  void prefetch(size_t row, size_t column) const {
    if (column < columns) __builtin_prefetch(text.data() + cells[row * columns + column].begin);
  }
};

// The rules of one text format. It is given a file's blocks in order.
class RowSplitter {
 public:
  virtual ~RowSplitter() = default;

  // Fills the block's cells from its complete rows, and returns the text after them, which must
  // start the next block. Throws Error.
  virtual std::string split(Block& block) = 0;
  // The columns met so far.
  virtual std::span<const std::string> names() const = 0;
  // The line on which the text not yet taken starts.
  virtual size_t line() const = 0;
  // After the last block.
  virtual Notes notes() const = 0;
  // Whether the column only stands for others, and can go if it is blank.
  virtual bool is_placeholder(size_t /*column*/) const { return false; }
};

// CRLF, LF and CR each count once.
inline size_t count_line_breaks(std::string_view text) {
  size_t breaks = 0;
  char before = '\0';
  for (const char c : text) {
    breaks += c == '\r' || (c == '\n' && before != '\r') ? 1 : 0;
    before = c;
  }
  return breaks;
}

}  // namespace assay
