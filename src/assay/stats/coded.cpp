#include "assay/stats/coded.h"

namespace assay {

std::vector<int32_t> quantile_bins(Coded column, size_t bins) {
  const std::vector<size_t> sizes = column.level_sizes();
  const size_t filled = column.codes.size() - sizes.back();
  std::vector<int32_t> bin_of(sizes.size(), -1);
  size_t below = 0;
  for (size_t code = 0; code < column.count; ++code) {
    if (sizes[code] == 0) continue;
    bin_of[code] = static_cast<int32_t>((2 * below + sizes[code]) * bins / (2 * filled));
    below += sizes[code];
  }
  std::vector<int32_t> binned(column.codes.size());
  for (size_t row = 0; row < binned.size(); ++row) binned[row] = bin_of[column.level(row)];
  return binned;
}

}  // namespace assay
