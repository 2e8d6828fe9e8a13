#include "assay/learn/binning.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <vector>

#include "assay/base/random.h"
#include "assay/base/sort.h"
#include "assay/table/strays.h"

namespace assay {
namespace {

constexpr size_t kBinningChunk = 16;
constexpr size_t kQuantileSample = 200'000;
constexpr size_t kFewestRowsOfACategory = 10;

// The training values that are present, sorted. A large fold is sampled class by class, so that a
// value which only a rare class takes is not missed.
template <class ValueOf>
std::vector<double> sorted_sample(ValueOf value_of, std::span<const Row> rows,
                                  const Labels& labels) {
  std::vector<double> chance;
  if (labels.size() > kQuantileSample) {
    const std::vector<size_t> sizes = labels.class_sizes();
    for (const size_t size : sizes) {
      chance.push_back(kQuantileSample / static_cast<double>(sizes.size() * (size + 1)));
    }
  }
  Random random(0, "quantile sample");
  std::vector<double> sample(std::min(labels.size(), 2 * kQuantileSample));
  size_t count = 0;
  for (size_t i = 0; i < labels.size() && count < sample.size(); ++i) {
    const bool chosen = chance.empty() || random.uniform() < chance[labels.classes[i]];
    sample[count] = value_of(rows[i]);
    count += static_cast<size_t>(chosen) & static_cast<size_t>(!std::isnan(sample[count]));
  }
  sample.resize(count);
  sort_values(sample);
  return sample;
}

// Positions in `sorted` at which a new bin starts.
std::vector<size_t> bin_starts(std::span<const double> sorted) {
  std::vector<size_t> starts;
  for (size_t i = 1; i < sorted.size() && starts.size() < kMaxValueBins; ++i) {
    if (sorted[i] != sorted[i - 1]) starts.push_back(i);
  }
  if (starts.size() < kMaxValueBins) return starts;

  starts.clear();
  size_t previous_end = 0;
  for (size_t step = 1; step < kMaxValueBins; ++step) {
    const double value = sorted[(step * sorted.size() - 1) / kMaxValueBins];
    const auto run = std::ranges::equal_range(sorted, value);
    const auto end = static_cast<size_t>(run.end() - sorted.begin());
    // A value that spans two quantiles gets a bin to itself.
    starts.push_back(end == previous_end ? static_cast<size_t>(run.begin() - sorted.begin()) : end);
    previous_end = end;
  }
  std::erase_if(starts, [&](size_t start) { return start == 0 || start == sorted.size(); });
  std::ranges::sort(starts);
  starts.erase(std::ranges::unique(starts).begin(), starts.end());
  return starts;
}

// bin_chunk(rows, bins) is given at most kBinningChunk rows.
template <class BinChunk>
void fill_bins(BinnedColumn& binned, std::span<const Row> rows, size_t train, BinChunk bin_chunk) {
  const auto fill = [&](std::span<const Row> part, uint8_t* bins) {
    for (size_t begin = 0; begin < part.size(); begin += kBinningChunk) {
      bin_chunk(part.subspan(begin, std::min(kBinningChunk, part.size() - begin)), bins + begin);
    }
  };
  const RowLayout layout{train, rows.size() - train};
  binned.bins.resize(layout.size());
  fill(rows.first(train), binned.bins.data());
  fill(rows.subspan(train), binned.bins.data() + layout.test_begin());
  binned.trains_on_missing =
      std::ranges::count(std::span(binned.bins).first(train), kMissingBin) > 0;
}

template <class ValueOf>
BinnedColumn bin_numbers(ValueOf value_of, std::span<const Row> rows, const Labels& labels) {
  const std::vector<double> sorted = sorted_sample(value_of, rows, labels);
  const std::vector<size_t> starts = bin_starts(sorted);
  std::array<double, kMaxValueBins + 1> upper_ends{};
  upper_ends.fill(std::numeric_limits<double>::infinity());
  for (size_t i = 0; i < starts.size(); ++i) {
    const double below = sorted[starts[i] - 1];
    const double above = sorted[starts[i]];
    const double middle = below / 2 + above / 2;
    upper_ends[i] = middle >= below && middle < above ? middle : below;
  }

  BinnedColumn binned{.value_bins = starts.size() + 1};
  const size_t first_step = std::bit_ceil(binned.value_bins) / 2;
  fill_bins(binned, rows, labels.size(), [&](std::span<const Row> chunk, uint8_t* bins) {
    // The binary searches of a chunk advance in step, so that none waits for its own last load.
    std::array<double, kBinningChunk> sought{};
    std::array<size_t, kBinningChunk> below{};
    std::ranges::transform(chunk, sought.begin(), value_of);
    for (size_t step = first_step; step > 0; step /= 2) {
      const double* ends = &upper_ends[step - 1];
#pragma GCC unroll 16
      for (size_t i = 0; i < kBinningChunk; ++i) {
        below[i] += step & -static_cast<size_t>(sought[i] > ends[below[i]]);
      }
    }
    for (size_t i = 0; i < chunk.size(); ++i) {
      bins[i] = static_cast<uint8_t>(std::isnan(sought[i]) ? kMissingBin : below[i] + 1);
    }
  });
  return binned;
}

struct LevelTotals {
  size_t rows = 0;
  double labels = 0;
};

BinnedColumn bin_categories(std::span<const int32_t> codes, std::span<const LevelTotals> counts,
                            std::span<const Row> rows, size_t train) {
  std::vector<size_t> common;
  bool any_rare = false;
  for (size_t level = 0; level < counts.size(); ++level) {
    const size_t count = counts[level].rows;
    if (count >= kFewestRowsOfACategory) common.push_back(level);
    any_rare |= count > 0 && count < kFewestRowsOfACategory;
  }

  // Past the number of bins, categories with like mean labels share one. Lumping the less frequent
  // ones together instead would hide a leak that is spread over thousands of codes.
  const size_t common_bins = std::min(common.size(), kMaxValueBins - 1);
  if (common.size() > common_bins) {
    std::ranges::stable_sort(common, {}, [&](size_t level) {
      return counts[level].labels / static_cast<double>(counts[level].rows);
    });
  }

  // Rare categories share the last bin, and the unseen ones join them if there are any.
  BinnedColumn binned{.value_bins = common_bins + (any_rare ? 1 : 0)};
  std::vector<uint8_t> bin_of(counts.size(), any_rare ? binned.value_bins : kMissingBin);
  for (size_t i = 0; i < common.size(); ++i) {
    bin_of[common[i]] = static_cast<uint8_t>(1 + i * common_bins / common.size());
  }
  if (common_bins > 0) {
    binned.categories_per_bin = static_cast<float>(common.size()) / static_cast<float>(common_bins);
  }
  fill_bins(binned, rows, train, [&](std::span<const Row> chunk, uint8_t* bins) {
    std::ranges::transform(chunk, bins, [&](Row row) {
      return codes[row] == Column::kMissingCode ? kMissingBin : bin_of[codes[row]];
    });
  });
  // Two bins can be parted in one way only, and ordered bins are the cheaper kind.
  binned.unordered = binned.bin_count() > 2;
  return binned;
}

bool is_often_rare(std::span<const uint32_t> counts) {
  size_t filled = 0;
  size_t rare = 0;
  for (const size_t rows : counts) {
    filled += rows;
    rare += rows < kFewestRowsOfACategory ? rows : 0;
  }
  return rare >= kFewestRowsOfACategory && 20 * rare >= filled;
}

// Where each level stands in the column's order: by value if most are numbers or dates, or else
// alphabetically, which shows a leak in a prefix or a serial number.
std::vector<double> places_in_order(const Column& column) {
  if (auto read = read_levels_despite_strays(column)) return std::move(read->values);
  std::vector<double> places(column.levels().size());
  std::iota(places.begin(), places.end(), 0);
  return places;
}

}  // namespace

std::optional<TextOrder> order_if_often_rare(const Column& column,
                                             std::span<const Row> train_rows) {
  const std::span<const int32_t> codes = column.codes();
  std::vector<uint32_t> counts(column.levels().size());
  for (const Row row : train_rows) {
    if (codes[row] != Column::kMissingCode) ++counts[codes[row]];
  }
  if (!is_often_rare(counts)) return std::nullopt;
  return TextOrder{codes, places_in_order(column)};
}

std::vector<BinnedColumn> bin_column(const Column& column, std::span<const Row> rows,
                                     const Labels& train_labels) {
  std::vector<BinnedColumn> binned;
  if (!column.is_text()) {
    const std::span<const double> values = column.values();
    binned.push_back(bin_numbers([values](Row row) { return values[row]; }, rows, train_labels));
    return binned;
  }
  const std::span<const int32_t> codes = column.codes();
  std::vector<LevelTotals> counts(column.levels().size());
  for (size_t i = 0; i < train_labels.size(); ++i) {
    if (codes[rows[i]] == Column::kMissingCode) continue;
    ++counts[codes[rows[i]]].rows;
    counts[codes[rows[i]]].labels += train_labels.value(i);
  }
  binned.push_back(bin_categories(codes, counts, rows, train_labels.size()));
  if (const auto order = order_if_often_rare(column, rows.first(train_labels.size()))) {
    binned.push_back(bin_numbers(std::cref(*order), rows, train_labels));
  }
  return binned;
}

}  // namespace assay
