#pragma once

// A limit, a term or a principal is fixed first and the other column follows from it. The equation
// is that of a leak, so only the shape of the source can tell.

#include <span>

#include "assay/scan/panel/history_fit.h"

namespace assay {

enum class Plan {
  kNone,
  kLength,    // It counts rows or dates the last one, as a contract's term does.
  kSchedule,  // The source counts or runs steadily to it, or adds up to a round amount.
  kLimit,     // The source keeps coming back to it.
};

// `lines` are the entities that the equation rests on.
Plan possible_plan(const HistoryEquation& equation, const Panel& panel,
                   std::span<const Timeline> lines);

// Whether timelines end because the table does. No plan could have known that.
bool is_cut_off(const Panel& panel);

}  // namespace assay
