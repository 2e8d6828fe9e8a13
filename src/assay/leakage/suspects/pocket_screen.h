#pragma once

// Finds the rows, picked by one column, whose labels all but agree. No model is asked yet.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "assay/leakage/suspects/view.h"

namespace assay {

struct Pocket {
  std::string where;               // "'body' is filled".
  std::function<bool(Row)> holds;  // For any row of the table.
  std::vector<uint32_t> places{};  // In the sample.
  size_t exceptions = 0;           // Among those.
  double expected_by_rate = 0;     // Exceptions, at the sample's own rate.
  bool is_tail = false;
  bool needs_deriving = false;  // Whether trees cannot pick these rows from the column.
};

struct Pockets {
  std::vector<Pocket> pure{};  // The largest first, and only a few.
  size_t tried = 0;
};

// `agrees` is 1 at the places that have the label in question.
Pockets screen_pockets(const View& view, const Sample& sample, std::span<const uint8_t> agrees);

// The most exceptions that a pocket of `rows` may have where a model expects `expected`.
double exceptions_allowed(double expected, size_t rows, bool is_tail);

constexpr size_t kFewestExpectedExceptions = 12;

}  // namespace assay
