#include "assay/table/text/read_text.h"

#include <array>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/table/infer/table_types.h"
#include "assay/table/limits.h"
#include "assay/table/text/csv_rows.h"
#include "assay/table/text/fill_column.h"
#include "assay/table/text/json_rows.h"
#include "assay/table/text/text_stream.h"

namespace assay {
namespace {

// One pass over a text file. While one block is read and hashed, the one before is split into rows
// and the one before that is converted, its columns shared among the threads. Each column thus sees
// its cells in the file's order, whatever the number of threads.
class TextPass {
 public:
  TextPass(const Source& source, const ReadOptions& options, Sha256* hash)
      : options_(options), format_(options.date_format), stream_(source, options.encoding, hash) {
    read_head();
    if (starts_as_json(blocks_[0].text)) {
      splitter_ = json_splitter();
      return;
    }
    CsvLayout layout = find_layout(blocks_[0], options.separator);
    point_ = layout.separator == ',' ? DecimalPoint::kUsual : DecimalPoint::kUnknown;
    splitter_ = csv_splitter(std::move(layout));
  }

  std::vector<RawColumn> read_all() {
    std::vector<RawColumn> columns;
    std::vector<size_t> indices;
    run([&](const Block& block) {
      while (columns.size() < block.columns) {
        indices.push_back(columns.size());
        columns.push_back({.name = splitter_->names()[columns.size()], .rows = rows_});
      }
      // Text and dates take longest, so they start first.
      std::ranges::partition(
          indices, [&](size_t i) { return columns[i].form != RawColumn::Form::kNumbers; });
      return std::pair(std::span(columns), std::span<const size_t>(indices));
    });
    return columns;
  }

  void read_again(std::span<RawColumn> columns, std::span<const size_t> indices) {
    run([&](const Block& /*block*/) { return std::pair(columns, indices); });
  }

  const RowSplitter& splitter() const { return *splitter_; }
  DecimalPoint point() const { return point_; }

 private:
  // Enough lines to tell titles, header and data apart, however long they are.
  void read_head() {
    constexpr size_t kLines = 10;
    Block& head = blocks_[0];
    Block& more = blocks_[1];
    stream_.read(head);
    size_t lines = count_line_breaks(head.text);
    while (!head.is_last && !head.stops_at_bad_bytes && lines < kLines &&
           head.text.size() < kLongestRowBytes && !starts_as_json(head.text)) {
      stream_.read(more);
      lines += count_line_breaks(more.text);
      head.text += more.text;
      std::swap(head.text, more.text);
      std::swap(head, more);
    }
    check_bytes(head, 1);
  }

  void check_bytes(const Block& block, size_t first_line) const {
    if (!block.stops_at_bad_bytes) return;
    throw Error("BAD_ENCODING",
                fmt::format("line {} has a NUL or other bytes that are not {} text",
                            first_line + count_line_breaks(block.text),
                            options_.encoding.empty() ? "UTF-8" : options_.encoding),
                "Name the file's encoding with --encoding, such as windows-1252 or utf-16, or save "
                "it as UTF-8.");
  }

  void split(Block& block) {
    block.text.insert(0, rest_);
    check_bytes(block, splitter_->line());
    rest_ = splitter_->split(block);
    if (rest_.size() <= kLongestRowBytes) return;
    throw Error("ROW_TOO_LONG",
                fmt::format("the row on line {} is longer than {} MB", splitter_->line(),
                            kLongestRowBytes >> 20),
                "Look for a quote that does not close.");
  }

  size_t expected_rows(const Block& block) const {
    const auto rows = static_cast<double>(rows_ + block.rows);
    // The cap bounds what a file with very short first rows can claim.
    const double growth = block.is_last ? 1 : std::min(1.1 / block.share_read, 1000.0);
    return static_cast<size_t>(rows * growth);
  }

  // `targets(block)` gives all columns and the indices of those to fill.
  template <class Targets>
  void run(Targets targets) {
    const Block nothing;
    const Block* ready = &nothing;
    for (size_t step = 0; !ready->is_last; ++step) {
      Block& current = blocks_[step % blocks_.size()];
      Block& next = blocks_[(step + 1) % blocks_.size()];
      const auto work = targets(*ready);
      parallel_for(2 + group_count(work.second), [&](size_t task) {
        if (task == 0) split(current);
        if (task == 1 && !current.is_last) stream_.read(next);
        if (task >= 2) convert(*ready, work.first, work.second, task - 2);
      });
      rows_ += ready->rows;
      check_table_size(rows_ + current.rows, current.columns);
      ready = &current;
    }
    const auto work = targets(*ready);
    parallel_for(group_count(work.second),
                 [&](size_t group) { convert(*ready, work.first, work.second, group); });
  }

  static size_t group_count(std::span<const size_t> indices) {
    return std::min(indices.size(), 16 * thread_count());
  }

  // Neighbouring columns go to one thread, since their cells share cache lines.
  void convert(const Block& block, std::span<RawColumn> columns, std::span<const size_t> indices,
               size_t group) const {
    if (block.rows == 0) return;
    const size_t groups = group_count(indices);
    const size_t end = indices.size() * (group + 1) / groups;
    for (size_t i = indices.size() * group / groups; i < end; ++i) {
      fill_column(columns[indices[i]], block, indices[i], expected_rows(block), format_);
    }
  }

  const ReadOptions& options_;
  DateFormat format_;
  TextStream stream_;
  std::array<Block, 3> blocks_;
  std::unique_ptr<RowSplitter> splitter_;
  DecimalPoint point_ = DecimalPoint::kCertain;
  std::string rest_;
  size_t rows_ = 0;
};

}  // namespace

ReadColumns read_text(const Source& source, const ReadOptions& options) {
  Sha256 hash;
  TextPass pass(source, options, &hash);
  std::vector<RawColumn> raw = pass.read_all();
  std::vector<bool> is_kept(raw.size());
  for (size_t i = 0; i < raw.size(); ++i) {
    is_kept[i] = raw[i].form != RawColumn::Form::kBlank || !pass.splitter().is_placeholder(i);
  }
  ReadColumns read{{}, hash.finish(), pass.splitter().notes()};
  const auto respell = [&](std::span<RawColumn> columns, std::span<const size_t> indices) {
    TextPass(source, options, nullptr).read_again(columns, indices);
    source.check_unchanged();
  };
  std::vector<Column> columns =
      type_columns(std::move(raw), options, pass.point(), respell, read.notes);
  for (size_t i = 0; i < columns.size(); ++i) {
    if (is_kept[i]) read.columns.push_back(std::move(columns[i]));
  }
  return read;
}

}  // namespace assay
