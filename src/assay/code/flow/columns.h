#pragma once

// The columns of a value. The data is never read, so most are not known by name.

#include <deque>
#include <map>
#include <span>

#include "assay/code/flow/marks.h"

namespace assay::code {

struct Flow {
  Marks marks{};
  Marks recodes{};  // The columns of which it is a function, row by row, with no other's help.

  bool is_constant = false;  // The same in every row, as a literal or a statistic is.

  void add(const Flow& other);
};

// False for one that is known by its position, or by a variable.
bool has_name(const Mark& column);
// "'price'", or "column -1".
std::string describe_column(const Mark& column);

// False only if both are known, and are of columns with different names.
bool may_be_same_column(const Flow& first, const Flow& second);

struct NamedFlow {
  std::string name;
  Flow flow;
};

// All the columns of a source, whatever they are, less some.
struct OpenTable {
  uint32_t id;
  std::vector<std::string> dropped{};
  bool sliced = false;  // Only positions `start` to `stop` are left.
  double start = 0;
  std::optional<double> stop{};
  bool has_dummies = false;
};

struct Columns {
  std::vector<NamedFlow> named{};
  std::vector<OpenTable> open{};  // A name that is not listed is looked for in the last.
  Flow rest{};                    // Of the open tables' columns, or of a lone column.

  bool only_numbers = false;  // Those of other types were left out.

  bool is_lone() const { return named.empty() && open.empty(); }
  const Flow* find(std::string_view name) const;
  bool has_dropped(std::string_view name) const;
  // Whether it is certain that a column of a source is among these.
  bool holds(const Mark& column) const;
  Marks all_marks() const;
  // All of it as one column.
  Flow flat() const;
  size_t weight() const;

  void set(const std::string& name, Flow flow);
  void add_unnamed(const Flow& flow);
  void drop(const std::string& name);
  void mark(const Marks& marks);

  template <class Test>
  void keep_marks(Test test) {
    each_flow([&](Flow& flow) { flow.marks = flow.marks.where(test); });
  }
  void unmark(Mark::Kind kind) {
    keep_marks([&](const Mark& held) { return held.kind != kind; });
  }

  template <class Change>
  void each_flow(Change change) {
    for (NamedFlow& column : named) change(column.flow);
    change(rest);
  }
};

// The columns of one value's rows above another's, or of either of two branches.
Columns either(const Columns& first, const Columns& second);

// Owns the marks, and tells sources' columns apart.
class Ledger {
 public:
  const Mark* add(Mark mark);

  Columns unknown_columns(const Marks& marks = {});
  // Some of `columns`, or values made from them, but we cannot tell which.
  Columns blur(const Columns& columns) { return unknown_columns(columns.all_marks().doubtful()); }

  Flow pick(const Columns& columns, const std::string& name);
  Columns pick(const Columns& columns, std::span<const std::string> names);
  // By a name that the script is given when it runs.
  Flow pick_unknown(const Columns& columns, Print name);
  Flow pick_position(const Columns& columns, double position);
  Columns pick_positions(const Columns& columns, double start, std::optional<double> stop);

  Columns side_by_side(const Columns& left, const Columns& right);

 private:
  Flow source_column(uint32_t table, const std::string& name, Marks marks);

  std::deque<Mark> marks_;
  std::map<std::pair<uint32_t, std::string>, const Mark*> source_columns_;
  uint32_t tables_ = 0;
};

}  // namespace assay::code
