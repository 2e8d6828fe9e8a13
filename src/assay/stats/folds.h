#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace assay {

struct Fold {
  std::vector<uint32_t> rows;  // Training rows, then test rows.
  size_t train_count = 0;

  std::span<const uint32_t> train() const { return std::span(rows).first(train_count); }
  std::span<const uint32_t> test() const { return std::span(rows).subspan(train_count); }
};

template <class InTrain, class InTest>
Fold select_fold(size_t row_count, InTrain in_train, InTest in_test) {
  Fold fold;
  for (uint32_t row = 0; row < row_count; ++row) {
    if (in_train(row)) fold.rows.push_back(row);
  }
  fold.train_count = fold.rows.size();
  for (uint32_t row = 0; row < row_count; ++row) {
    if (in_test(row)) fold.rows.push_back(row);
  }
  fold.rows.shrink_to_fit();
  return fold;
}

struct ClassCounts {
  size_t negatives = 0;
  size_t positives = 0;

  size_t rows() const { return negatives + positives; }
  void add(uint8_t label) { ++(label != 0 ? positives : negatives); }
};

// What a set of rows needs for its score to mean something.
struct FoldMinimums {
  size_t rows = 100;
  size_t positives = 20;
  size_t negatives = 20;

  bool met_by(ClassCounts counts) const {
    return counts.rows() >= rows && counts.positives >= positives && counts.negatives >= negatives;
  }
};

// Cuts ordered periods into blocks that each meet the minimums: block b is the periods from
// edges[b] up to edges[b + 1], and every block but the first is a fold's test set. Even cuts come
// first, from `most_folds` down to `fewest_folds`; failing those, even cuts are moved no further
// than they must be. Fewer than `fewest_folds` + 2 edges means that the data cannot give more.
std::vector<size_t> cut_periods(std::span<const ClassCounts> periods, size_t most_folds,
                                size_t fewest_folds, const FoldMinimums& minimums);

// Deals whole groups into `parts` parts that are as alike in size and class balance as a greedy
// pass can make them. Takes each row's group and class, and returns each group's part.
std::vector<uint8_t> deal_groups(std::span<const uint32_t> group_of, size_t groups,
                                 std::span<const uint8_t> classes, size_t parts, uint64_t seed);

}  // namespace assay
