// Times Assay's learner for the scripts beside this file.
//
//   bench_fit TABLE TRAIN_ROWS THREADS REPEATS [ESTIMATOR [binary|classes|numeric]]
//
// The table's first column is the label, with classes as 0, 1, ..., and its first TRAIN_ROWS rows
// train. Prints the fastest fit and predict on prepared columns, the fastest binning or scaling,
// and the score on the other rows.

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <numeric>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/contract/config.h"
#include "assay/learn/learner.h"
#include "assay/table/read.h"

namespace {

template <class Work>
double fastest_of(size_t repeats, const Work& work) {
  std::vector<double> times(repeats);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  return std::ranges::min(times);
}

assay::Labels labels_of(std::span<const double> target, const std::string& kind) {
  if (kind == "numeric") return assay::Labels::numeric(target);
  const std::vector<uint8_t> classes(target.begin(), target.end());
  if (kind == "binary") return assay::Labels::binary(classes);
  return assay::Labels::multiclass(classes, std::ranges::max(classes) + 1);
}

void time_fits(const assay::Table& table, const assay::Labels& labels,
               const assay::Estimator& estimator, size_t train_rows, size_t repeats) {
  std::vector<assay::Row> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  const assay::Labels train = labels.take(std::span(rows).first(train_rows));
  const assay::Labels test = labels.take(std::span(rows).subspan(train_rows));

  assay::PreparedColumns columns;
  const double preparing = fastest_of(repeats, [&] {
    columns = assay::prepare_columns(estimator, table.columns().subspan(1), rows, train);
  });
  std::vector<float> predictions;
  const double fitting = fastest_of(repeats, [&] {
    predictions =
        assay::fit_estimator(estimator, {{&columns}, &train, test.size(), 0, assay::thread_count});
  });
  fmt::print("{{\"seconds\": {}, \"preparing_seconds\": {}, \"score\": {}}}\n", fitting, preparing,
             assay::score_of(predictions, test));
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread has started.
  if (const char* target = std::getenv("ASSAY_SIMD")) assay::force_simd_target(target);
  const assay::Table table = assay::read_table(arguments.at(0)).table;
  const assay::Estimator estimator =
      assay::choose_estimator(arguments.size() > 4 ? arguments[4] : "histgb", {}, 0);
  const assay::Labels labels =
      labels_of(table.column(0).values(), arguments.size() > 5 ? arguments[5] : "binary");
  assay::with_threads(std::stoul(arguments.at(2)), [&] {
    time_fits(table, labels, estimator, std::stoul(arguments.at(1)), std::stoul(arguments.at(3)));
  });
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
