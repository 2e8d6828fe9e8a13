#pragma once

// Finds the columns that hold given values in given rows, without trying each column in turn.

#include <span>
#include <vector>

#include "assay/scan/panel/series.h"

namespace assay {

// For each of some rows, the columns by the range that their cell falls in, as sets of bits.
class CellIndex {
 public:
  // So few columns are compared directly, in any row.
  static constexpr size_t kMostWithoutIndex = 64;

  CellIndex(std::vector<const Series*> columns, std::span<const Row> rows);

  // Whether a look-up in this row is cheap.
  bool covers(Row row) const { return slots_.empty() || slots_[row] >= 0; }

 private:
  friend class Sieve;

  struct Ranges {
    std::vector<double> bounds;
    std::vector<uint64_t> members;  // `words_` for each range.
    std::vector<uint64_t> filled;

    size_t range_of(double value) const;
  };

  Ranges index_row(Row row) const;
  // Null if the row is not indexed.
  const Ranges* ranges_of(Row row) const {
    return slots_.empty() || slots_[row] < 0 ? nullptr : &ranges_[slots_[row]];
  }

  std::vector<const Series*> columns_;
  size_t words_;
  std::vector<uint64_t> all_;
  // An empty cell rules out only a column that is mostly empty, which nothing else would.
  std::vector<uint8_t> may_be_empty_;
  std::vector<int32_t> slots_;
  std::vector<Ranges> ranges_;
};

// The columns of an index that have passed so far. It may keep one that a direct look would not.
class Sieve {
 public:
  explicit Sieve(const CellIndex& index) : index_(&index) {}

  void reset();
  // Returns whether any column is left.
  bool keep(Row row, Estimate estimate);
  // Those that are left and were filled in three of the rows, or more.
  std::vector<const Series*> left() const;

 private:
  bool keep_directly(Row row, Estimate estimate);

  uint64_t filled_in(Row row, size_t word) const;

  const CellIndex* index_;
  std::vector<Row> rows_;
  std::vector<uint64_t> alive_;
};

}  // namespace assay
