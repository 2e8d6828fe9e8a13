#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "assay/contract/dataset.h"

namespace assay {

// How two parts lie in time. What a split was meant to be is read from what it nearly is.
enum class SplitOrder {
  kUnknown,
  kChronological,
  kChronologicalByEntity,  // Each entity's later rows are held out, at its own date.
  kBroken,                 // Nearly chronological.
  kReversed,
  kRandom,
};

// A part that is learned from, and one that is held out from it.
struct PartPair {
  Part learned;
  Part held_out;
  std::vector<Row> learned_rows{};
  std::vector<Row> held_out_rows{};

  SplitOrder order = SplitOrder::kUnknown;
  std::string time{};  // The column that gave the order.
  // It was guessed, and has about one value a part, as the date of an export would.
  bool time_may_be_a_stamp = false;
  double share_in_order = 0;  // Of the pairs of a row from each part; a tie counts half.
  size_t late_rows = 0;       // Learned rows after the first held-out one.
  size_t early_rows = 0;      // Held-out rows before the last learned one.
  size_t shared_entities = 0;
  size_t held_out_entities = 0;
  size_t rows_of_shared_entities = 0;  // Held-out ones.

  bool is_meant_to_follow_time() const {
    return order != SplitOrder::kUnknown && order != SplitOrder::kRandom;
  }
  // No model is fitted to validation rows, so what they share with test rows does less harm.
  Severity capped(Severity severity) const {
    return learned == Part::kTrain ? severity : std::min(severity, Severity::kMedium);
  }
  Evidence with_parts(Evidence evidence) const;
};

// Rows are those of Split::table.
struct SplitFacts {
  std::vector<PartPair> pairs{};
  std::vector<size_t> compared{};  // The features that vary, are no ids, and are in both files.
  Distinct entities{};             // Empty without the role, as is `periods`.
  Distinct periods{};
  Distinct labels{};  // The target's classes or values; missing in unlabelled rows.
};

SplitFacts describe_split(const Dataset& data, const Split& split, std::vector<size_t> compared);

// How many of the rows have each value.
std::vector<size_t> count_by_code(const Distinct& values, std::span<const Row> rows);

// At most `most` of the rows, in their order.
std::vector<Row> sample_of(std::span<const Row> rows, size_t most, uint64_t seed);

}  // namespace assay
