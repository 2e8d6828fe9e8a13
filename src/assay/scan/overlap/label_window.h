#pragma once

// The marks that a window of several periods leaves on the labels computed over it. Persistence
// alone leaves none: it fades smoothly, while a window ends at one lag.

#include <optional>
#include <span>

#include "assay/scan/overlap/label_series.h"

namespace assay {

enum class WindowMark {
  kShortestRun,    // An event marks every point of the window before it.
  kRunBeforeExit,  // The same, where the event ends the entity.
  kEcho,           // What enters a moving sum leaves it again, a window later.
  kDrift,          // Labels grow apart steadily for a window, and then no further.
};

struct LabelWindow {
  WindowMark mark = WindowMark::kEcho;
  size_t length = 0;       // In points of the series.
  size_t runs = 0;         // Of the first two marks.
  double correlation = 0;  // Of an echo: between changes that are `length` apart.
};

// For a label of two values.
std::optional<LabelWindow> find_window_in_runs(std::span<const LabelSeries> all,
                                               const Periods& periods);

// `coarse`: the label is a class, which keeps only a faint echo of the sum behind it.
std::optional<LabelWindow> find_window_in_changes(std::span<const LabelSeries> all,
                                                  const Periods& periods, bool coarse);

// For a label of two values, in many entities. It sees windows whose echo is too faint.
std::optional<LabelWindow> find_window_in_drift(std::span<const LabelSeries> all);

// Whether the label's changes recur at some lag beyond `length`, as a calendar's do.
bool changes_recur(std::span<const LabelSeries> all, size_t length);

}  // namespace assay
