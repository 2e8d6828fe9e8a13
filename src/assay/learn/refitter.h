#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "assay/base/progress.h"
#include "assay/contract/estimator.h"
#include "assay/learn/learner.h"
#include "assay/stats/folds.h"
#include "assay/table/column.h"

namespace assay {

// One model to fit on every fold: the fixed columns and these.
struct Variant {
  std::vector<Column> columns{};
  // If not empty, row r takes the values of `columns` from row donors[r].
  std::vector<Row> donors{};
};

// A series of variants. The functions are called from any thread.
struct Refits {
  std::string stage;
  size_t count = 0;
  std::function<Variant(size_t)> make;
  // Gets a variant's out-of-fold predictions, in the order of Refitter::test_rows().
  std::function<void(size_t, std::vector<float>)> take;
  // Asked before each fit. Variants start in order, so a series can be cut short.
  std::function<bool(size_t)> wanted = [](size_t) { return true; };
  // If set, it gets how far each of a variant's own columns lowered the training loss.
  std::function<void(size_t, std::vector<double>)> take_gains{};
};

// The one fit-and-score loop. It prepares the fixed columns once a fold, then fits any number of
// variants on them, side by side.
class Refitter {
 public:
  // `labels` has one entry a table row.
  Refitter(std::vector<Fold> folds, const Labels& labels, std::span<const Column> fixed,
           Progress& progress, Estimator estimator = {});

  // The test rows of all folds, ascending, and their labels. No row may be tested twice.
  std::span<const Row> test_rows() const { return test_rows_; }
  const Labels& test_labels() const { return test_labels_; }

  void run(const Refits& refits) const;

  // Each variant's out-of-fold predictions.
  std::vector<std::vector<float>> predict(std::string stage, std::vector<Variant> variants) const;

 private:
  struct PreparedFold {
    Fold fold;
    std::vector<uint32_t> test_places{};  // In test_rows_.
    Labels train_labels{};
    PreparedColumns fixed{};
  };

  void fit(const PreparedFold& fold, const Variant& variant, const std::function<size_t()>& threads,
           std::span<float> pooled, std::span<double> gains) const;

  std::vector<PreparedFold> folds_;  // Largest first.
  std::vector<Row> test_rows_;
  Labels test_labels_;
  size_t fixed_count_;
  Progress* progress_;
  Estimator estimator_;
};

}  // namespace assay
