#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace assay {

// A column as the numbers of its distinct values, 0 to count - 1 in ascending order of value.
// A negative code is a missing cell.
struct Coded {
  std::span<const int32_t> codes;
  size_t count = 0;

  // The code, with missing cells as one more value.
  size_t level(size_t row) const {
    return codes[row] < 0 ? count : static_cast<size_t>(codes[row]);
  }

  // The rows of each level; the last entry counts the missing cells.
  std::vector<size_t> level_sizes() const {
    std::vector<size_t> sizes(count + 1);
    for (size_t row = 0; row < codes.size(); ++row) ++sizes[level(row)];
    return sizes;
  }
};

// Each row's bin, of at most `bins` that hold about equally many rows. Equal values share a bin and
// missing cells stay missing.
std::vector<int32_t> quantile_bins(Coded column, size_t bins);

}  // namespace assay
