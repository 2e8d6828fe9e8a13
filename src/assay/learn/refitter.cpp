#include "assay/learn/refitter.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "assay/base/parallel.h"

namespace assay {
namespace {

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

Refitter::Refitter(std::vector<Fold> folds, const Labels& labels, std::span<const Column> fixed,
                   Progress& progress, Estimator estimator)
    : fixed_count_(fixed.size()), progress_(&progress), estimator_(std::move(estimator)) {
  estimator_.require_target(labels.metric == Metric::kR2);
  std::vector<uint32_t> place_of(labels.size());
  for (const Fold& fold : folds) {
    for (const Row row : fold.test()) place_of[row] = 1;
  }
  for (Row row = 0; row < labels.size(); ++row) {
    if (std::exchange(place_of[row], test_rows_.size()) != 0) test_rows_.push_back(row);
  }
  test_labels_ = labels.take(test_rows_);
  for (Fold& fold : folds) {
    PreparedFold& prepared = folds_.emplace_back(PreparedFold{std::move(fold)});
    prepared.train_labels = labels.take(prepared.fold.train());
    for (const Row row : prepared.fold.test()) prepared.test_places.push_back(place_of[row]);
  }
  std::ranges::stable_sort(folds_, std::greater(),
                           [](const PreparedFold& prepared) { return prepared.fold.train_count; });
  parallel_for(folds_.size(), [&](size_t i) {
    folds_[i].fixed =
        prepare_columns(estimator_, fixed, folds_[i].fold.rows, folds_[i].train_labels);
  });
}

void Refitter::fit(const PreparedFold& fold, const Variant& variant,
                   const std::function<size_t()>& threads, std::span<float> pooled,
                   std::span<double> gains) const {
  std::vector<Row> donors;
  if (!variant.donors.empty()) {
    for (const Row row : fold.fold.rows) donors.push_back(variant.donors[row]);
  }
  const PreparedColumns own =
      prepare_columns(estimator_, variant.columns, donors.empty() ? fold.fold.rows : donors,
                      fold.train_labels, fixed_count_);
  size_t steps_left = most_steps(estimator_, test_labels_.outputs);
  const auto before_step = [&] {
    --steps_left;
    progress_->advance(fold.fold.train_count);
    return threads();
  };
  const std::vector<float> margins =
      fit_estimator(estimator_, {.columns = {&fold.fixed, &own},
                                 .train = &fold.train_labels,
                                 .test_rows = fold.fold.test().size(),
                                 .fold = static_cast<uint64_t>(&fold - folds_.data()),
                                 .before_step = before_step,
                                 .gains = gains});
  progress_->advance(fold.fold.train_count * steps_left);
  const size_t tested = fold.test_places.size();
  for (size_t output = 0; output < test_labels_.outputs; ++output) {
    for (size_t i = 0; i < tested; ++i) {
      pooled[output * test_rows_.size() + fold.test_places[i]] = margins[output * tested + i];
    }
  }
}

void Refitter::run(const Refits& refits) const {
  size_t train_rows = 0;
  for (const PreparedFold& fold : folds_) train_rows += fold.fold.train_count;
  const size_t steps = most_steps(estimator_, test_labels_.outputs);
  progress_->begin(refits.stage, refits.count * train_rows * steps);

  // As the last fits end, those still running take over the idle threads.
  std::atomic<size_t> running = 0;
  const auto threads = [&, all = thread_count()] { return std::max<size_t>(all / running, 1); };

  std::vector<VariantInFlight> flights(refits.count);
  parallel_for(refits.count * folds_.size(), [&](size_t task) {
    const size_t index = task / folds_.size();
    const PreparedFold& fold = folds_[task % folds_.size()];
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
      progress_->advance(fold.fold.train_count * steps);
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
