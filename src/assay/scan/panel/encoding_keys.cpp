#include "assay/scan/panel/encoding_keys.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "assay/base/parallel.h"
#include "assay/base/random.h"

namespace assay {
namespace {

constexpr uint16_t kNoPartner = 0xffff;

struct SampledKey {
  std::vector<uint16_t> partners;  // For each row of the sample, another with the same value.
  std::vector<uint16_t> paired;    // The rows that have one.
  size_t distinct = 0;
};

std::vector<double> sampled_cells(const Series& series, std::span<const Row> sample) {
  std::vector<double> cells(sample.size());
  std::ranges::transform(sample, cells.begin(), [&](Row row) { return series[row]; });
  return cells;
}

SampledKey pair_equal_cells(std::span<const double> cells) {
  SampledKey key{std::vector(cells.size(), kNoPartner), {}};
  std::vector<uint16_t> latest(std::bit_ceil(2 * cells.size()), kNoPartner);
  for (size_t i = 0; i < cells.size(); ++i) {
    if (std::isnan(cells[i])) continue;
    size_t slot = mix_bits(std::bit_cast<uint64_t>(cells[i])) & (latest.size() - 1);
    while (latest[slot] != kNoPartner && cells[latest[slot]] != cells[i]) {
      slot = (slot + 1) & (latest.size() - 1);
    }
    key.partners[i] = std::exchange(latest[slot], static_cast<uint16_t>(i));
    if (key.partners[i] == kNoPartner) {
      ++key.distinct;
    } else {
      key.paired.push_back(static_cast<uint16_t>(i));
    }
  }
  return key;
}

// A sum of labels is a whole number; a flag or a small code is hardly one.
bool could_be_an_encoding(const Series& column, std::span<const double> cells, size_t distinct) {
  if (!column.is_amount() || column.column().type() == ColumnType::kTime || distinct < 2) {
    return false;
  }
  return column.column().type() == ColumnType::kReal ||
         std::ranges::any_of(cells, [](double cell) { return std::abs(cell) > 1; });
}

// Whether the label averages to the cell, and rises with it, as far as the sample can tell.
bool is_calibrated(std::span<const double> cells, std::span<const double> labels) {
  double count = 0;
  double total = 0;
  for (const double cell : cells) {
    count += std::isnan(cell) ? 0 : 1;
    total += std::isnan(cell) ? 0 : cell;
  }
  double residuals = 0;
  double residual_squares = 0;
  double slopes = 0;
  double slope_squares = 0;
  double spread = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    const double residual = labels[i] - cells[i];
    if (std::isnan(residual)) continue;
    const double centred = cells[i] - total / count;
    residuals += residual;
    residual_squares += residual * residual;
    slopes += residual * centred;
    slope_squares += residual * centred * residual * centred;
    spread += centred * centred;
  }
  return std::abs(residuals) <= 5 * std::sqrt(residual_squares) + std::sqrt(spread * count) / 2 &&
         slopes >= -5 * std::sqrt(slope_squares);
}

class KeyScreen {
 public:
  KeyScreen(std::span<const Series> keys, std::span<const Series> labels, bool numeric_target,
            std::span<const Row> sample)
      : keys_(keys), numeric_target_(numeric_target), sample_(sample), sampled_(keys.size()) {
    for (const Series& label : labels) labels_.push_back(sampled_cells(label, sample));
    parallel_for(keys.size(),
                 [&](size_t i) { sampled_[i] = pair_equal_cells(sampled_cells(keys[i], sample)); });
    for (size_t i = 0; i < keys.size(); ++i) {
      const bool is_measure = keys[i].column().type() == ColumnType::kReal &&
                              sampled_[i].distinct > kMostValuesOfARealKey &&
                              keys[i].role() != Series::Role::kTime;
      if (!is_measure && sampled_[i].distinct > 1 && sampled_[i].paired.size() >= 4) {
        usable_.push_back(i);
      }
    }
    std::ranges::stable_sort(usable_, {}, [&](size_t i) { return sampled_[i].distinct; });
  }

  std::vector<size_t> keys_of(size_t column) const {
    constexpr size_t kMostKeys = 8;
    const std::vector<double> cells = sampled_cells(keys_[column], sample_);
    if (!could_be_an_encoding(keys_[column], cells, sampled_[column].distinct)) return {};
    const std::vector<uint16_t> unusual = unusual_rows(cells);
    std::vector<size_t> found;
    for (const size_t key : usable_) {
      // The entity and the time are always tried.
      if (key == column || (found.size() >= kMostKeys && key + 2 < keys_.size())) continue;
      const SampledKey& sampled = sampled_[key];
      const bool mostly_single = sampled.paired.size() < unusual.size() / 2;
      if (is_function_of(cells, sampled, mostly_single ? sampled.paired : unusual) &&
          is_function_of(cells, sampled, sampled.paired)) {
        found.push_back(key);
      }
    }
    if (could_be_its_own_key(column, cells)) found.push_back(column);
    return found;
  }

 private:
  static constexpr size_t kMostValuesOfARealKey = 400;

  // A sparse column is the same in most pairs of rows, whatever their key.
  static std::vector<uint16_t> unusual_rows(std::span<const double> cells) {
    double usual = kNoValue;
    size_t lead = 0;
    for (const double cell : cells) {
      if (std::isnan(cell)) continue;
      if (lead == 0) usual = cell;
      lead = cell == usual ? lead + 1 : lead - 1;
    }
    std::vector<uint16_t> rows;
    for (size_t i = cells.size(); i-- > 0;) {
      if (!std::isnan(cells[i]) && cells[i] != usual) rows.push_back(static_cast<uint16_t>(i));
    }
    return rows;
  }

  // Leaving a row out moves its value against its label.
  bool is_function_of(std::span<const double> cells, const SampledKey& key,
                      std::span<const uint16_t> rows) const {
    constexpr size_t kEnoughPairs = 100;
    const std::vector<double>& labels = labels_.front();
    size_t pairs = 0;
    for (const uint16_t row : rows) {
      const uint16_t other = key.partners[row];
      if (other == kNoPartner) continue;
      const double moved = cells[row] - cells[other];
      const double label_moved = labels[row] - labels[other];
      const bool left_out = numeric_target_ ? moved * label_moved < 0 : label_moved != 0;
      if (std::abs(moved) > 1e-9 * std::abs(cells[row]) && !left_out) return false;
      if (++pairs == kEnoughPairs) break;
    }
    return true;
  }

  bool could_be_its_own_key(size_t column, std::span<const double> cells) const {
    const SampledKey& own = sampled_[column];
    if (own.paired.size() < 4) return false;
    // Log odds and percentages are not on the label's scale.
    if (!numeric_target_ && keys_[column].column().type() == ColumnType::kReal &&
        own.distinct <= kMostValuesOfARealKey && own.paired.size() >= 2 * own.distinct) {
      return true;
    }
    return std::ranges::any_of(
        labels_, [&](const std::vector<double>& labels) { return is_calibrated(cells, labels); });
  }

  std::span<const Series> keys_;
  bool numeric_target_;
  std::span<const Row> sample_;
  std::vector<SampledKey> sampled_;
  std::vector<std::vector<double>> labels_;
  std::vector<size_t> usable_;
};

}  // namespace

std::vector<std::vector<size_t>> screen_encoding_keys(std::span<const Series> keys,
                                                      std::span<const size_t> columns,
                                                      std::span<const Series> labels,
                                                      bool numeric_target,
                                                      std::span<const Row> sample) {
  const KeyScreen screen(keys, labels, numeric_target, sample);
  std::vector<std::vector<size_t>> found(columns.size());
  parallel_for(columns.size(), [&](size_t i) { found[i] = screen.keys_of(columns[i]); });
  return found;
}

}  // namespace assay
