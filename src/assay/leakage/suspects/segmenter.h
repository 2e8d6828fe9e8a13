#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "assay/leakage/suspects/field.h"

namespace assay {

// The places whose level is from `begin` up to `end`.
struct Segment {
  size_t begin;
  size_t end;
  std::string where;  // "'region' is 'north'".
};

// The segments that one column, or the time, divides the sample into.
struct Segmenter {
  static constexpr size_t kLevels = 25;

  const View* view;
  std::vector<uint8_t> levels;  // One a place. Level 0 is empty cells.
  std::vector<Segment> segments;
};

// The time, and a bounded number of columns: categories first, and those that the model used most.
std::vector<Segmenter> choose_segmenters(const Field& field);

}  // namespace assay
