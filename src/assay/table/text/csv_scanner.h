#pragma once

#include <string>
#include <vector>

#include "assay/table/text/rows.h"

namespace assay {

// Cuts delimited text into rows of cells. Arrow's parser is not used because it takes a quote that
// never closes, or closes in mid-cell, without a word, and cannot name the line of a row.
class CsvScanner {
 public:
  // Doubled quotes are undone inside `text`. `line` is that of `start`.
  CsvScanner(std::string& text, size_t start, size_t line, char separator, bool is_last);

  // Appends the next row's cells; false if no complete row is left. Throws Error.
  bool next_row(std::vector<Cell>& cells);

  // Where the next row starts.
  size_t position() const { return position_; }
  size_t line() const { return line_; }
  // Of the row just given.
  bool had_quotes() const { return had_quotes_; }
  bool had_line_end() const { return had_line_end_; }

 private:
  // The next place of a character, found once however many rows lie before it.
  struct Lookahead {
    char wanted;
    size_t at;
  };

  size_t find_next(Lookahead& lookahead, size_t from) const;
  size_t line_end_from(size_t from);
  bool is_row_end(size_t end) const;
  bool ends_cell(size_t at) const;
  void split_plain(size_t start, size_t end, std::vector<Cell>& cells) const;
  // These return where the row or the cell ends, or npos if that is beyond the text.
  size_t split_quoted(std::vector<Cell>& cells);
  size_t take_quoted(size_t open, std::vector<Cell>& cells);
  size_t skip_padding(size_t at) const;
  void unescape(Cell& cell);

  std::string& text_;
  size_t position_;
  size_t line_;
  char separator_;
  bool is_last_;
  Lookahead line_feed_;
  Lookahead carriage_return_;
  Lookahead quote_;
  std::vector<size_t> escaped_cells_;
  size_t inner_breaks_ = 0;
  bool had_quotes_ = false;
  bool had_line_end_ = false;
};

}  // namespace assay
