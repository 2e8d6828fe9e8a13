#include "assay/learn/refitter.h"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <mutex>
#include <utility>

#include "assay/base/parallel.h"
#include "assay/learn/boosting.h"

namespace assay {
namespace {

constexpr BoostingSettings kAuditModel;

// A variant lives from its first fit to its last.
struct VariantInFlight {
  std::mutex mutex;
  bool made = false;
  bool abandoned = false;
  size_t folds_ended = 0;
  Variant variant;
  std::vector<float> pooled;
  std::vector<std::vector<double>> gains;  // Fold by fold, so that they add up in a fixed order.
};

std::vector<double> total_gains(std::span<const std::vector<double>> folds, size_t skipped) {
  std::vector<double> total(folds.empty() ? 0 : folds.front().size() - skipped);
  for (const std::vector<double>& gains : folds) {
    std::ranges::transform(total, std::span(gains).subspan(skipped), total.begin(), std::plus());
  }
  return total;
}

}  // namespace

std::vector<FeatureBlock> bin_into_blocks(std::span<const Column> columns,
                                          std::span<const Row> rows, const Labels& train_labels,
                                          size_t first_source) {
  std::vector<std::vector<BinnedColumn>> by_column(columns.size());
  parallel_for(columns.size(), [&](size_t i) {
    by_column[i] = bin_column(columns[i], rows, train_labels);
    for (BinnedColumn& view : by_column[i]) view.source = first_source + i;
  });
  std::vector<BinnedColumn> binned;
  for (auto& views : by_column) std::ranges::move(views, std::back_inserter(binned));
  return make_blocks(std::move(binned), train_labels.size());
}

Refitter::Refitter(std::vector<Fold> folds, const Labels& labels, std::span<const Column> fixed,
                   Progress& progress, Estimator estimator)
    : fixed_count_(fixed.size()), progress_(&progress), estimator_(std::move(estimator)) {
  std::vector<uint32_t> place_of(labels.size());
  for (const Fold& fold : folds) {
    for (const Row row : fold.test()) place_of[row] = 1;
  }
  for (Row row = 0; row < labels.size(); ++row) {
    if (std::exchange(place_of[row], test_rows_.size()) != 0) test_rows_.push_back(row);
  }
  test_labels_ = labels.take(test_rows_);
  for (Fold& fold : folds) {
    BinnedFold& binned = folds_.emplace_back(BinnedFold{std::move(fold)});
    binned.train_labels = labels.take(binned.fold.train());
    for (const Row row : binned.fold.test()) binned.test_places.push_back(place_of[row]);
  }
  std::ranges::stable_sort(folds_, std::greater(),
                           [](const BinnedFold& binned) { return binned.fold.train_count; });
  parallel_for(folds_.size(), [&](size_t i) {
    folds_[i].blocks = bin_into_blocks(fixed, folds_[i].fold.rows, folds_[i].train_labels);
  });
}

void Refitter::fit(const BinnedFold& fold, const Variant& variant,
                   const std::function<size_t()>& threads, std::span<float> pooled,
                   std::span<double> gains) const {
  std::vector<Row> donors;
  if (!variant.donors.empty()) {
    for (const Row row : fold.fold.rows) donors.push_back(variant.donors[row]);
  }
  const std::vector<FeatureBlock> own = bin_into_blocks(
      variant.columns, donors.empty() ? fold.fold.rows : donors, fold.train_labels, fixed_count_);
  std::vector<const FeatureBlock*> blocks = pointers_to(fold.blocks);
  std::ranges::copy(pointers_to(own), std::back_inserter(blocks));
  const std::vector<float> margins = fit_and_predict(
      blocks, fold.train_labels, fold.fold.test().size(), kAuditModel,
      [&] {
        progress_->advance(fold.fold.train_count);
        return threads();
      },
      gains);
  const size_t tested = fold.test_places.size();
  for (size_t output = 0; output < test_labels_.outputs; ++output) {
    for (size_t i = 0; i < tested; ++i) {
      pooled[output * test_rows_.size() + fold.test_places[i]] = margins[output * tested + i];
    }
  }
}

void Refitter::run(const Refits& refits) const {
  size_t train_rows = 0;
  for (const BinnedFold& fold : folds_) train_rows += fold.fold.train_count;
  const size_t trees = kAuditModel.trees * test_labels_.outputs;
  progress_->begin(refits.stage, refits.count * train_rows * trees);

  // As the last fits end, those still running take over the idle threads.
  std::atomic<size_t> running = 0;
  const auto threads = [&, all = thread_count()] { return std::max<size_t>(all / running, 1); };

  std::vector<VariantInFlight> flights(refits.count);
  parallel_for(refits.count * folds_.size(), [&](size_t task) {
    const size_t index = task / folds_.size();
    const BinnedFold& fold = folds_[task % folds_.size()];
    VariantInFlight& flight = flights[index];
    const bool wanted = refits.wanted(index);
    std::unique_lock lock(flight.mutex);
    if (wanted) {
      if (!std::exchange(flight.made, true)) {
        flight.variant = refits.make(index);
        flight.pooled.resize(test_rows_.size() * test_labels_.outputs);
        const size_t sources = refits.take_gains ? fixed_count_ + flight.variant.columns.size() : 0;
        flight.gains.assign(folds_.size(), std::vector<double>(sources));
      }
      lock.unlock();
      ++running;
      fit(fold, flight.variant, threads, flight.pooled, flight.gains[task % folds_.size()]);
      --running;
      lock.lock();
    } else {
      flight.abandoned = true;
      progress_->advance(fold.fold.train_count * trees);
    }
    if (++flight.folds_ended < folds_.size()) return;
    flight.variant = {};
    std::vector<float> pooled = std::move(flight.pooled);
    if (flight.abandoned) return;
    refits.take(index, std::move(pooled));
    if (refits.take_gains) refits.take_gains(index, total_gains(flight.gains, fixed_count_));
  });
}

std::vector<std::vector<float>> Refitter::predict(std::string stage,
                                                  std::vector<Variant> variants) const {
  std::vector<std::vector<float>> scores(variants.size());
  run({.stage = std::move(stage),
       .count = variants.size(),
       .make = [&](size_t i) { return std::move(variants[i]); },
       .take = [&](size_t i, std::vector<float> pooled) { scores[i] = std::move(pooled); }});
  return scores;
}

}  // namespace assay
