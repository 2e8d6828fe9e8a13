#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "assay/contract/dataset.h"
#include "assay/stats/association.h"

namespace assay {

inline Coded coded(const Distinct& values) { return {values.codes, values.count()}; }

// The ways in which one column alone can tell the target. One that chance explains is left empty.
struct TargetLink {
  Association order{};      // Through the size of its values.
  Association category{};   // Through which value it has.
  Association emptiness{};  // Through whether it has one.

  const Association& strongest() const;
};

// Whether one honest column would hardly ever do this well.
bool is_near_perfect(const Association& association);

// Whether a column that should say nothing says a good deal: an AUC of 0.65, or the like.
inline bool is_too_good_for_an_id(const Association& association) {
  return association.strength >= 0.3;
}

// Measures columns against the target. A long table is screened on a sample that keeps its rare
// classes, and a column that looks near perfect there is measured again on every row.
class TargetProbe {
 public:
  TargetProbe(const Dataset& data, uint64_t seed);

  TargetLink link(const Column& column) const;
  // An id's order counts even if it is text, and so do its ranges and each of its values.
  TargetLink link_as_id(const Column& column) const;
  TargetLink link_of_row_order() const;

  // Each row's class, or the rank of its value among those of a numeric target.
  Coded outcomes() const;
  // The values of the target's column, if it has more than the two classes; else empty.
  Coded merged_values() const { return numeric_ ? Coded() : coded(target_values_); }
  // The rows that are evidence in their own right: one an entity if the target never changes within
  // one. Empty if that is every row.
  std::span<const Row> independent_rows() const { return independent_.rows; }

 private:
  struct View {
    std::vector<Row> rows{};  // Empty: every row.
    Distinct target{};        // Of those rows.
    std::vector<double> values{};
  };

  View view_of(std::vector<Row> rows) const;
  Coded outcomes_of(const View& view) const;
  TargetLink measure(const Column& column, const View& view, bool as_id) const;
  TargetLink measure_cells(const Column& cells, const View& view, bool as_id) const;
  Association measure_order(const Column& cells, Coded feature, const View& view) const;
  Association look_up(Coded feature, const View& view) const;
  Association measure_emptiness(Coded feature, const View& view) const;
  TargetLink screen(const Column& column, bool as_id) const;

  const Dataset* data_;
  bool numeric_;
  double surprise_needed_;
  Distinct target_values_;
  View independent_;
  std::optional<View> sample_;
};

}  // namespace assay
