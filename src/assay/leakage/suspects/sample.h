#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assay/contract/dataset.h"
#include "assay/stats/folds.h"
#include "assay/stats/labels.h"

namespace assay {

// The rows on which suspects are sought, from all periods. A "place" is a position among them.
class Sample {
 public:
  // A large table is thinned, its large classes first.
  Sample(const Dataset& data, const Labels& all_labels, uint64_t seed);

  size_t size() const { return rows_.size(); }
  std::span<const Row> rows() const { return rows_; }
  const Labels& labels() const { return labels_; }

  // One a place: its entity, else its stretch of time, else itself. No unit is in two folds.
  std::span<const uint32_t> units() const { return units_.front().of_place; }
  std::span<const uint8_t> parts() const { return parts_; }
  std::vector<Fold> folds() const;

  // How many rows among `places` are worth one independent row, for labels of the sample.
  class Dependence {
   public:
    Dependence(const Sample& sample, const Labels& labels);
    double rows_per_draw(std::span<const uint32_t> places) const;

   private:
    const Sample* sample_;
    std::vector<double> correlations_;
  };

 private:
  struct Units {
    std::vector<uint32_t> of_place{};
    size_t count = 0;
  };

  std::vector<Row> rows_;
  Labels labels_;
  std::vector<Units> units_;
  std::vector<uint8_t> parts_;
};

}  // namespace assay
