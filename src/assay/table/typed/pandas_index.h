#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace assay {

// pandas stores an index of evenly spaced integers in the file's metadata, not as a column.
struct RangeIndex {
  std::string name;
  int64_t start = 0;
  int64_t step = 1;

  int64_t at(size_t row) const {
    return static_cast<int64_t>(static_cast<uint64_t>(start) + row * static_cast<uint64_t>(step));
  }
};

// The index that `metadata` describes, if it has a name and `rows` values.
std::optional<RangeIndex> named_range_index(const std::string& metadata, size_t rows);

}  // namespace assay
