#include "assay/table/text/csv_rows.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/table/finish.h"
#include "assay/table/text/csv_scanner.h"

namespace assay {
namespace {

class CsvSplitter final : public RowSplitter {
 public:
  explicit CsvSplitter(CsvLayout layout)
      : layout_(std::move(layout)),
        names_(layout_.header),
        start_(layout_.body_start),
        line_(layout_.body_line) {
    for (size_t i = 0; i < names_.size(); ++i) {
      if (names_[i].empty()) names_[i] = unnamed_column(i);
    }
    check_distinct_names(names_, fmt::format("line {}: ", layout_.header_line));
    header_is_words_ = !std::ranges::all_of(layout_.header, [](std::string_view name) {
      return std::ranges::all_of(name, is_ascii_digit);
    });
  }

  std::string split(Block& block) override {
    CsvScanner scanner(block.text, std::exchange(start_, 0), line_, layout_.separator,
                       block.is_last);
    block.cells.clear();
    block.columns = names_.size();
    block.rows = 0;
    for (; scanner.next_row(block.cells); line_ = scanner.line()) {
      const auto row = std::span(block.cells).subspan(block.rows * block.columns);
      const auto is_empty = [&](Cell cell) { return cell.in(block.text).empty(); };
      // In a file of one column, "" is how a missing value is written.
      const bool is_lone_cell = block.columns == 1 && row.size() == 1 && scanner.had_quotes();
      if (!is_lone_cell && std::ranges::all_of(row, is_empty)) {
        if (blank_rows_ == 0) first_blank_line_ = line_;
        ++blank_rows_;
        if (row.size() > 1) blank_rows_to_tell_ = blank_rows_;
        block.cells.resize(block.rows * block.columns);
        continue;
      }
      if (row.size() != block.columns) refuse_ragged(row, block.text, scanner.had_line_end());
      if (is_header(row, block.text)) refuse_repeated_header();
      if (scanner.line() > line_ + 1) look_for_swallowed_rows(row, block.text);
      blank_rows_to_tell_ = blank_rows_;
      ++block.rows;
    }
    return block.text.substr(scanner.position());
  }

  std::span<const std::string> names() const override { return names_; }
  size_t line() const override { return line_; }

  Notes notes() const override {
    Notes notes = layout_.notes;
    if (blank_rows_to_tell_ > 0) {
      notes.add(fmt::format("{} skipped, from line {}.",
                            count_of(blank_rows_to_tell_, "blank row was", "blank rows were"),
                            first_blank_line_));
    }
    if (swallowing_line_ > 0) {
      notes.add(
          fmt::format("A quoted cell in the row on line {} holds what look like whole rows; "
                      "check for a stray quote.",
                      swallowing_line_));
    }
    return notes;
  }

 private:
  bool is_header(std::span<const Cell> row, std::string_view text) const {
    return header_is_words_ &&
           std::ranges::equal(row, layout_.header, [&](Cell cell, std::string_view name) {
             std::string_view written = cell.in(text);
             // Each of several joined files brings its mark along.
             if (take_prefix(written, "\xEF\xBB\xBF") && take_prefix(written, "\"")) {
               take_suffix(written, "\"");
             }
             return written == name;
           });
  }

  // Two stray quotes make valid CSV of the rows between them.
  void look_for_swallowed_rows(std::span<const Cell> row, std::string_view text) {
    if (swallowing_line_ > 0 || names_.size() < 2) return;
    for (const Cell cell : row) {
      const std::string_view inside = cell.in(text);
      const auto breaks = static_cast<size_t>(std::ranges::count(inside, '\n'));
      const auto separators = static_cast<size_t>(std::ranges::count(inside, layout_.separator));
      if (separators > 1 && separators == breaks * (names_.size() - 1)) swallowing_line_ = line_;
    }
  }

  [[noreturn]] void refuse_ragged(std::span<const Cell> row, std::string_view text,
                                  bool had_line_end) const {
    const std::string message =
        fmt::format("line {} has {} but the header on line {} has {}; it starts with {}", line_,
                    count_of(row.size(), "cell"), layout_.header_line, with_commas(names_.size()),
                    quote(row.front().in(text)));
    if (row.size() < names_.size() && !had_line_end) {
      throw Error("DAMAGED_FILE", "the file looks cut off: " + message,
                  "Copy or export it again, or delete that last line if it is not data.");
    }
    throw Error("RAGGED_ROW", message,
                "Give each row one cell a column, with quotes round any cell that holds the "
                "separator, and delete lines that are not data. If the separator is wrong, pass "
                "--sep.");
  }

  [[noreturn]] void refuse_repeated_header() const {
    throw Error("REPEATED_HEADER", fmt::format("line {} repeats the header", line_),
                "Delete that line. When joining files, keep only the first one's header.");
  }

  CsvLayout layout_;
  std::vector<std::string> names_;
  bool header_is_words_ = true;  // A header of 0 and 1 is also a fair row.
  size_t start_;
  size_t line_;
  size_t blank_rows_ = 0;
  size_t blank_rows_to_tell_ = 0;  // All but the empty lines that end the file.
  size_t first_blank_line_ = 0;
  size_t swallowing_line_ = 0;
};

}  // namespace

std::unique_ptr<RowSplitter> csv_splitter(CsvLayout layout) {
  return std::make_unique<CsvSplitter>(std::move(layout));
}

}  // namespace assay
