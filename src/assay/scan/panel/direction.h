#pragma once

// An honest lag is a shift read backwards. Only the ends of the timelines tell the two apart: the
// column that was computed has made-up cells where the other one ran out.

#include <vector>

#include "assay/scan/panel/formula_search.h"

namespace assay {

enum class Filler { kNone, kEmpty, kConstant, kRepeated, kCutWindow };

// As a sentence says it of a column: "is empty".
std::string_view name_of(Filler filler);

struct Ends {
  Filler column_tail = Filler::kNone;
  // In as many rows as a lag would have to make up; with no filler in the tail, in the first.
  Filler source_head = Filler::kNone;
  bool ungrouped = false;  // The formula runs on into the next entity.
};

class EndReader {
 public:
  EndReader(const Panel& panel, std::span<const Series> series);

  Ends read(const Equation& equation) const;

 private:
  Filler tail_of(const Equation& equation, std::span<const Timeline> lines) const;
  bool runs_on(const Equation& equation) const;
  Ends read_ungrouped(const Equation& equation) const;

  const Panel* panel_;
  std::span<const Series> series_;
  std::vector<Timeline> lines_;
  double surprise_needed_;
  std::vector<Filler> heads_;
};

}  // namespace assay
