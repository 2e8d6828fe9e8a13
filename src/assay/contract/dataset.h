#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "assay/finding/finding.h"
#include "assay/table/table.h"

namespace assay {

enum class TargetKind { kBinary, kMulticlass, kNumeric };

struct Target {
  size_t column = 0;
  TargetKind kind = TargetKind::kBinary;
  // Each row's class; in a binary target 1 is the positive one. Empty for a numeric target, whose
  // values are the column's own.
  std::vector<int32_t> classes{};
  std::vector<std::string> class_names{};
  bool merges_values = false;  // Whether the negative class stands for several values.
};

struct Entities {
  size_t column = 0;
  std::vector<uint32_t> ids{};  // One a row. A row that names no entity is an entity by itself.
  size_t count = 0;
};

struct Periods {
  size_t column = 0;
  Column axis;       // See as_time_axis.
  Distinct order{};  // Each row's period, earliest first.

  std::string label(size_t period) const { return axis.text(order.first_rows[period]); }
};

// When each row's label became known.
struct Horizon {
  std::string text;  // As a sentence names it: "6 periods", "'closed_at'".
  std::vector<double>
      known_at{};  // On the scale of Periods::axis. Infinite: after the last period.
};

// A feature that the user declared known at prediction time.
struct KnownColumn {
  size_t column = 0;
  std::string reason;
};

enum class Part : uint8_t {
  kTrain,
  kValidation,
  kTest,
  kNone,     // The split column is empty.
  kLeftOut,  // Before `from_period`.
};

// As a sentence names it: "training".
std::string_view name_of(Part part);

// The user's own division of the rows. It keeps the rows without a target, as test rows often are.
struct Split {
  // The dataset's columns in their order, then any that only a test file has.
  Table table{};
  std::vector<Part> parts{};          // One a row of `table`.
  std::optional<size_t> column{};     // Empty if the test rows came from a file of their own.
  std::vector<size_t> not_in_test{};  // Columns that the test file lacks.
  std::vector<size_t> retyped{};      // Text, numbers or dates in one file and not in the other.
};

// A feature that the scan found overwritten, with the earlier extract's values back in it.
struct Restored {
  const Rule* rule;  // Of the finding that says so.
  Column column;
};

// A table bound to the roles of its columns. Every row has a target.
struct Dataset {
  Table table{};
  size_t rows_without_target = 0;  // Dropped from `table`.
  Target target{};
  std::optional<Entities> entities{};
  std::optional<Periods> periods{};
  std::optional<Entities>
      copies{};  // With neither: groups of identical rows, once an audit has looked.
  // `available_features_until`, where it is another column than the prediction time.
  std::optional<size_t> available_until{};
  std::optional<Horizon> horizon{};
  std::optional<Split> split{};
  // With an entity or a time: `table` before any row was dropped, since a column may have been
  // computed from those too.
  std::optional<Table> history{};
  std::optional<Table> earlier{};  // An older extract, as it was read.
  std::vector<Restored> restored{};
  std::vector<size_t> features{};   // Every column without one of the roles above.
  std::vector<size_t> forbidden{};  // The features that are declared unknown at prediction time.
  std::vector<KnownColumn> known{};
  std::vector<std::string> notes{};  // What binding chose or dropped, a sentence each.
  std::vector<NotChecked> not_checked{};

  // As the JSON spells it: "target", "forbidden", "feature".
  std::string_view role_of(size_t column) const;
  // The rows that no fold may part.
  const std::optional<Entities>& groups() const { return entities ? entities : copies; }
  const KnownColumn* find_known(std::string_view name) const;
  std::vector<std::string> names_of(std::span<const size_t> columns) const;
};

}  // namespace assay
