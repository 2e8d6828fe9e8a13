#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace assay {

enum class Metric { kAuc, kMacroAuc, kR2 };

// What a model predicts, and how it is scored. Predictions hold one number a row for each output,
// output after output.
struct Labels {
  // 1 is the positive class.
  static Labels binary(std::vector<uint8_t> classes);
  // Classes below `scored` each get an output. One more may stand for all that are too rare.
  static Labels multiclass(std::vector<uint8_t> classes, size_t scored);
  static Labels numeric(std::span<const double> amounts);

  Metric metric = Metric::kAuc;
  size_t outputs = 1;
  // Folds and samples keep these in proportion. Of amounts, they are the tenths by size.
  std::vector<uint8_t> classes{};
  std::vector<float> amounts{};  // Centred and scaled. Empty for classes.

  size_t size() const { return classes.size(); }
  double value(size_t row) const {
    return amounts.empty() ? static_cast<float>(classes[row]) : amounts[row];
  }
  bool can_be_scored() const;
  std::vector<size_t> class_sizes() const;
  // For classes: 1 in the rows that an output is to pick.
  std::vector<uint8_t> picked_by(size_t output) const;
  Labels take(std::span<const uint32_t> rows) const;
};

// NaN where the labels do not vary. Macro AUC is over the classes that occur.
double score_of(std::span<const float> predictions, const Labels& labels);

// The predictions of some rows.
std::vector<float> take_predictions(std::span<const float> predictions, size_t outputs,
                                    std::span<const uint32_t> rows);

}  // namespace assay
