#pragma once

#include <span>
#include <vector>

#include "assay/scan/panel/extracts.h"

namespace assay {

// Whether what happened to a cell says anything about the row's label that the old cell and the
// period did not. Filling every gap, or restating every amount, does not.
class ChangeTest {
 public:
  // For each matched row, its row of `data.table`, or kNoRow.
  static constexpr Row kNoRow = ~Row{0};
  ChangeTest(const Dataset& data, std::span<const Row> rows);

  // The surprise, one in a hundred, from which changes may track the target.
  static constexpr double kDoubt = 4.6;

  // Allows for the several ways in which it looks. See stats/chance.h.
  double surprise(const CellPairs& cells) const;

 private:
  std::vector<uint32_t> blocks_of(const CellPairs& cells) const;
  double surprise_of(std::span<const double> signal, std::span<const double> outcome) const;

  std::vector<size_t> labelled_;  // Places among the matched rows. The rest are one for each.
  std::vector<uint32_t> clusters_;
  size_t cluster_count_ = 0;
  std::vector<uint32_t> eras_;
  std::vector<std::vector<double>> outcomes_;
};

}  // namespace assay
