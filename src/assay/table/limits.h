#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "assay/base/error.h"
#include "assay/base/text.h"

namespace assay {

constexpr size_t kMostRows = std::numeric_limits<int32_t>::max();
constexpr size_t kMostColumns = 200'000;
constexpr size_t kMostCells = size_t{1} << 34;
constexpr size_t kLongestRowBytes = size_t{64} << 20;
constexpr int kDeepestNesting = 32;

inline void check_table_size(size_t rows, size_t columns) {
  const auto refuse = [](size_t most, std::string_view noun) {
    throw Error("TABLE_TOO_LARGE", "the table has more than " + count_of(most, noun),
                "Give a sample of the rows, or only the columns that the model uses.");
  };
  if (rows > kMostRows) refuse(kMostRows, "row");
  if (columns > kMostColumns) refuse(kMostColumns, "column");
  if (rows * columns > kMostCells) refuse(kMostCells, "cell");
}

}  // namespace assay
