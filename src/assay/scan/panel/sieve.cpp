#include "assay/scan/panel/sieve.h"

#include <algorithm>
#include <bit>

#include "assay/base/parallel.h"

namespace assay {

CellIndex::CellIndex(std::vector<const Series*> columns, std::span<const Row> rows)
    : columns_(std::move(columns)), words_((columns_.size() + 63) / 64), all_(words_) {
  const std::span<const Row> some = rows.first(std::min<size_t>(rows.size(), 128));
  for (size_t i = 0; i < columns_.size(); ++i) {
    all_[i / 64] |= uint64_t{1} << i % 64;
    const auto empty = static_cast<size_t>(
        std::ranges::count_if(some, [&](Row row) { return std::isnan((*columns_[i])[row]); }));
    may_be_empty_.push_back(3 * empty <= 2 * some.size() ? 1 : 0);
  }
  if (columns_.size() <= kMostWithoutIndex) return;
  slots_.assign(columns_.front()->column().size(), -1);
  // In the table's order, neighbouring rows share their cache lines.
  std::vector<Row> sorted(rows.begin(), rows.end());
  std::ranges::sort(sorted);
  ranges_.resize(sorted.size());
  for (size_t i = 0; i < sorted.size(); ++i) slots_[sorted[i]] = static_cast<int32_t>(i);
  constexpr size_t kRowsATask = 32;
  parallel_for((sorted.size() + kRowsATask - 1) / kRowsATask, [&](size_t task) {
    const size_t end = std::min(sorted.size(), (task + 1) * kRowsATask);
    for (size_t i = task * kRowsATask; i < end; ++i) ranges_[i] = index_row(sorted[i]);
  });
}

// A binary search without branches, which would be mispredicted every other time.
size_t CellIndex::Ranges::range_of(double value) const {
  size_t below = 0;
  for (size_t step = (bounds.size() + 1) / 2; step > 0; step /= 2) {
    below += step * static_cast<size_t>(bounds[below + step - 1] <= value);
  }
  return below;
}

CellIndex::Ranges CellIndex::index_row(Row row) const {
  constexpr size_t kBounds = 63;
  std::vector<double> cells(columns_.size());
  std::ranges::transform(columns_, cells.begin(), [&](const Series* one) { return (*one)[row]; });
  std::vector<double> picks(kBounds);
  for (size_t i = 0; i < kBounds; ++i) picks[i] = cells[i * cells.size() / kBounds];
  std::erase_if(picks, [](double pick) { return !std::isfinite(pick); });
  std::ranges::sort(picks);

  // A value that many columns share gets a range to itself.
  Ranges ranges;
  for (size_t i = 0; i < picks.size(); ++i) {
    const double margin = 1e-5 * std::abs(picks[i]) + 1e-7;
    if (i == 0 || picks[i] != picks[i - 1]) {
      ranges.bounds.push_back(picks[i] - margin);
    } else if (ranges.bounds.back() < picks[i]) {
      ranges.bounds.push_back(picks[i] + margin);
    }
  }
  std::ranges::sort(ranges.bounds);
  const size_t last = ranges.bounds.size();
  ranges.bounds.resize(std::bit_ceil(last + 1) - 1, std::numeric_limits<double>::infinity());
  ranges.members.resize((last + 1) * words_);
  ranges.filled.resize(words_);
  std::vector<uint64_t> empty(words_);
  for (size_t i = 0; i < cells.size(); ++i) {
    const uint64_t bit = uint64_t{1} << i % 64;
    if (!std::isfinite(cells[i])) {
      empty[i / 64] |= may_be_empty_[i] * bit;
      continue;
    }
    ranges.filled[i / 64] |= bit;
    const double tolerance = columns_[i]->tolerance(cells[i]);
    size_t range = ranges.range_of(cells[i] - tolerance);
    ranges.members[range * words_ + i / 64] |= bit;
    while (range < last && ranges.bounds[range] <= cells[i] + tolerance) {
      ranges.members[++range * words_ + i / 64] |= bit;
    }
  }
  for (size_t start = 0; start < ranges.members.size(); start += words_) {
    for (size_t word = 0; word < words_; ++word) ranges.members[start + word] |= empty[word];
  }
  return ranges;
}

void Sieve::reset() {
  alive_ = index_->all_;
  rows_.clear();
}

bool Sieve::keep(Row row, Estimate estimate) {
  rows_.push_back(row);
  const CellIndex::Ranges* indexed = index_->ranges_of(row);
  if (!indexed) return keep_directly(row, estimate);
  const CellIndex::Ranges& ranges = *indexed;
  const size_t words = alive_.size();
  const size_t first = ranges.range_of(estimate.value - estimate.slack);
  size_t last = first;
  while ((last + 1) * words < ranges.members.size() &&
         ranges.bounds[last] <= estimate.value + estimate.slack) {
    ++last;
  }
  if (last > first + 1 && (last - first) * 2 * words >= ranges.members.size()) return true;
  const uint64_t* low = &ranges.members[first * words];
  const uint64_t* high = &ranges.members[last * words];
  uint64_t any = 0;
  if (last <= first + 1) {
    for (size_t word = 0; word < words; ++word) any |= alive_[word] &= low[word] | high[word];
    return any != 0;
  }
  for (size_t word = 0; word < words; ++word) {
    uint64_t members = 0;
    for (size_t range = 0; range <= last - first; ++range) members |= low[range * words + word];
    any |= alive_[word] &= members;
  }
  return any != 0;
}

bool Sieve::keep_directly(Row row, Estimate estimate) {
  uint64_t any = 0;
  for (size_t word = 0; word < alive_.size(); ++word) {
    for (uint64_t bits = alive_[word]; bits != 0; bits &= bits - 1) {
      const size_t i = 64 * word + static_cast<size_t>(std::countr_zero(bits));
      const Series& column = *index_->columns_[i];
      const double cell = column[row];
      const bool passes =
          std::isfinite(cell) ? column.agrees(cell, estimate) : index_->may_be_empty_[i] != 0;
      if (!passes) alive_[word] &= ~(uint64_t{1} << i % 64);
    }
    any |= alive_[word];
  }
  return any != 0;
}

uint64_t Sieve::filled_in(Row row, size_t word) const {
  if (const CellIndex::Ranges* ranges = index_->ranges_of(row)) return ranges->filled[word];
  uint64_t filled = 0;
  for (uint64_t bits = alive_[word]; bits != 0; bits &= bits - 1) {
    const auto bit = static_cast<size_t>(std::countr_zero(bits));
    if (std::isfinite((*index_->columns_[64 * word + bit])[row])) filled |= uint64_t{1} << bit;
  }
  return filled;
}

std::vector<const Series*> Sieve::left() const {
  std::vector<const Series*> columns;
  for (size_t word = 0; word < alive_.size(); ++word) {
    if (alive_[word] == 0) continue;
    uint64_t once = 0;
    uint64_t twice = 0;
    uint64_t thrice = 0;
    for (const Row row : rows_) {
      const uint64_t filled = filled_in(row, word);
      thrice |= twice & filled;
      twice |= once & filled;
      once |= filled;
    }
    for (uint64_t bits = alive_[word] & thrice; bits != 0; bits &= bits - 1) {
      columns.push_back(index_->columns_[64 * word + static_cast<size_t>(std::countr_zero(bits))]);
    }
  }
  return columns;
}

}  // namespace assay
