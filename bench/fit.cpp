// Times Assay's learner for the scripts beside this file.
//
//   bench_fit TABLE TRAIN_ROWS THREADS REPEATS
//
// The table's first column is a 0/1 label and its first TRAIN_ROWS rows train. Prints the fastest
// fit and predict on binned data, the time that binning took, and the AUC on the other rows.

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <numeric>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/learn/boosting.h"
#include "assay/learn/refitter.h"
#include "assay/stats/auc.h"
#include "assay/table/read.h"

namespace {

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void time_fits(const assay::Table& table, size_t train_rows, size_t repeats) {
  const auto target = table.column(0).values();
  const std::vector<uint8_t> labels(target.begin(), target.end());
  const auto train_labels =
      assay::Labels::binary({labels.begin(), labels.begin() + static_cast<ptrdiff_t>(train_rows)});
  std::vector<assay::Row> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);

  std::vector<assay::FeatureBlock> owned;
  const double binning = seconds_of(
      [&] { owned = assay::bin_into_blocks(table.columns().subspan(1), rows, train_labels); });
  const auto blocks = assay::pointers_to(owned);

  std::vector<float> margins;
  std::vector<double> times(repeats);
  for (double& time : times) {
    time = seconds_of([&] {
      margins = assay::fit_and_predict(blocks, train_labels, rows.size() - train_rows, {},
                                       assay::thread_count);
    });
  }
  fmt::print("{{\"seconds\": {}, \"binning_seconds\": {}, \"auc\": {}}}\n", std::ranges::min(times),
             binning, assay::roc_auc(margins, std::span(labels).subspan(train_rows)));
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread has started.
  if (const char* target = std::getenv("ASSAY_SIMD")) assay::force_simd_target(target);
  const assay::Table table = assay::read_table(arguments.at(0)).table;
  assay::with_threads(std::stoul(arguments.at(2)), [&] {
    time_fits(table, std::stoul(arguments.at(1)), std::stoul(arguments.at(3)));
  });
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
