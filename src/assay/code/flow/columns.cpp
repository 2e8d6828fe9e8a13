#include "assay/code/flow/columns.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/code/flow/naming.h"

namespace assay::code {
namespace {

// No name can be spelled so in a script.
constexpr char kPositionSign = '\0';
constexpr char kUnknownSign = '\2';
constexpr std::string_view kUnnamed = "\1";

// get_dummies names its columns so.
bool is_dummy_of(std::string_view dummy, std::string_view column) {
  return dummy.size() > column.size() && dummy.starts_with(column) && dummy[column.size()] == '_';
}

bool holds_position(const OpenTable& table, double position) {
  if (!table.dropped.empty()) return false;
  if (position < 0) return !table.stop;
  return table.start >= 0 && table.start <= position && (!table.stop || position < *table.stop);
}

bool has_first_positions(const Columns& columns) {
  return columns.open.size() == 1 && !columns.open[0].sliced && columns.open[0].dropped.empty();
}

}  // namespace

void Flow::add(const Flow& other) {
  if (!other.is_constant) {
    recodes = is_constant ? other.recodes : recodes.shared_with(other.recodes);
  }
  is_constant &= other.is_constant;
  marks.add(other.marks);
}

bool has_name(const Mark& column) {
  return !column.name.empty() && static_cast<unsigned char>(column.name[0]) > kUnknownSign;
}

std::string describe_column(const Mark& column) {
  if (column.name.starts_with(kPositionSign)) return "column " + column.name.substr(1);
  return has_name(column) ? quote(column.name) : "column";
}

bool may_be_same_column(const Flow& first, const Flow& second) {
  return first.recodes.empty() || second.recodes.empty() ||
         std::ranges::any_of(first.recodes, [&](const Held& one) {
           return std::ranges::any_of(second.recodes, [&](const Held& other) {
             return one.mark->name == other.mark->name || !has_name(*one.mark) ||
                    !has_name(*other.mark);
           });
         });
}

const Flow* Columns::find(std::string_view name) const {
  const auto found = std::ranges::find(named, name, &NamedFlow::name);
  return found == named.end() ? nullptr : &found->flow;
}

bool Columns::has_dropped(std::string_view name) const {
  return find(name) == nullptr && std::ranges::any_of(open, [&](const OpenTable& table) {
           return std::ranges::count(table.dropped, name) != 0;
         });
}

bool Columns::holds(const Mark& column) const {
  return std::ranges::any_of(open, [&](const OpenTable& table) {
    if (table.id != column.table) return false;
    if (column.name.starts_with(kPositionSign)) {
      return holds_position(table, std::stod(column.name.substr(1)));
    }
    // A name that we do not know may be any that was dropped, but hardly an id.
    if (column.name.starts_with(kUnknownSign)) {
      return !table.sliced && std::ranges::all_of(table.dropped, names_an_id);
    }
    return !table.sliced && !find(column.name) &&
           std::ranges::none_of(table.dropped, [&](const std::string& name) {
             return name == column.name || (table.has_dummies && is_dummy_of(name, column.name));
           });
  });
}

Marks Columns::all_marks() const {
  if (named.empty()) return rest.marks;
  std::vector<const Marks*> sets{&rest.marks};
  for (const NamedFlow& column : named) sets.push_back(&column.flow.marks);
  return Marks::united(sets);
}

Flow Columns::flat() const {
  Flow flow = rest;
  flow.is_constant |= !named.empty() && open.empty();
  for (const NamedFlow& column : named) flow.add(column.flow);
  if (!open.empty()) flow.recodes = {};
  return flow;
}

size_t Columns::weight() const {
  size_t weight = rest.marks.size();
  for (const NamedFlow& column : named) weight += 8 + column.flow.marks.size();
  for (const OpenTable& table : open) weight += 4 + (2 * table.dropped.size());
  return weight;
}

void Columns::set(const std::string& name, Flow flow) {
  const auto found = std::ranges::find(named, name, &NamedFlow::name);
  if (found == named.end()) {
    named.push_back({name, std::move(flow)});
  } else {
    found->flow = std::move(flow);
  }
}

void Columns::add_unnamed(const Flow& flow) {
  const Flow* earlier = find(kUnnamed);
  Flow all = flow;
  if (earlier != nullptr) all.add(*earlier);
  set(std::string(kUnnamed), std::move(all));
}

void Columns::drop(const std::string& name) {
  std::erase_if(named, [&](const NamedFlow& column) { return column.name == name; });
  for (OpenTable& table : open) {
    if (std::ranges::count(table.dropped, name) == 0) table.dropped.push_back(name);
  }
}

void Columns::mark(const Marks& marks) {
  for (NamedFlow& column : named) column.flow.marks.add(marks);
  if (named.empty() || !open.empty()) rest.marks.add(marks);
}

const Mark* Ledger::add(Mark mark) {
  mark.id = static_cast<uint32_t>(marks_.size());
  return &marks_.emplace_back(std::move(mark));
}

Columns Ledger::unknown_columns(const Marks& marks) {
  return {.open = {{++tables_}}, .rest = {marks}};
}

Flow Ledger::source_column(uint32_t table, const std::string& name, Marks marks) {
  const Mark*& column = source_columns_[{table, name}];
  if (column == nullptr) column = add({.kind = Mark::Kind::kColumn, .name = name, .table = table});
  marks = marks.without(Mark::Kind::kColumn);
  marks.add(column);
  return {std::move(marks), Marks(column)};
}

Flow Ledger::pick(const Columns& columns, const std::string& name) {
  if (const Flow* flow = columns.find(name)) return *flow;
  if (columns.open.empty()) {
    const Marks marks = columns.all_marks();
    return source_column(++tables_, name, columns.is_lone() ? marks : marks.doubtful());
  }
  Marks marks = columns.rest.marks;
  for (const NamedFlow& column : columns.named) {
    if (columns.open.back().has_dummies && is_dummy_of(name, column.name)) {
      marks.add(column.flow.marks.without(Mark::Kind::kColumn));
    }
  }
  return source_column(columns.open.back().id, name, std::move(marks));
}

Columns Ledger::pick(const Columns& columns, std::span<const std::string> names) {
  Columns picked;
  for (const std::string& name : names) picked.set(name, pick(columns, name));
  return picked;
}

Flow Ledger::pick_unknown(const Columns& columns, Print name) {
  Marks marks = columns.all_marks().doubtful();
  marks.add(columns.rest.marks);
  return source_column(columns.open.empty() ? ++tables_ : columns.open.back().id,
                       fmt::format("{}{}", kUnknownSign, name), std::move(marks));
}

Flow Ledger::pick_position(const Columns& columns, double position) {
  Marks marks = columns.all_marks().doubtful();
  marks.add(columns.rest.marks);
  return source_column(has_first_positions(columns) ? columns.open[0].id : ++tables_,
                       fmt::format("{}{}", kPositionSign, position), std::move(marks));
}

Columns Ledger::pick_positions(const Columns& columns, double start, std::optional<double> stop) {
  Columns picked = blur(columns);
  picked.rest.marks.add(columns.rest.marks.without(Mark::Kind::kColumn));
  if (has_first_positions(columns)) {
    picked.open.insert(picked.open.begin(), {columns.open[0].id, {}, true, start, stop});
  }
  return picked;
}

Columns Ledger::side_by_side(const Columns& left, const Columns& right) {
  Columns both = left;
  both.only_numbers |= right.only_numbers;
  for (const NamedFlow& column : right.named) {
    Flow flow = column.flow;
    if (const Flow* twin = left.find(column.name)) flow.add(*twin);
    both.set(column.name, std::move(flow));
  }
  if (left.open.empty() || right.open.empty()) {
    both.rest = {left.open.empty() ? right.rest.marks : left.rest.marks};
    both.rest.marks.add(left.open.empty() ? left.rest.marks : right.rest.marks);
  } else {
    // A column that is picked by name may be from either side, but the whole has both.
    Marks all = left.rest.marks;
    all.add(right.rest.marks);
    both.rest = {all.doubtful()};
    both.rest.marks.add(left.rest.marks.shared_with(right.rest.marks));
    both.add_unnamed({all});
  }
  for (const OpenTable& table : right.open) {
    if (std::ranges::count(both.open, table.id, &OpenTable::id) == 0) both.open.push_back(table);
  }
  if (!left.open.empty() && !right.open.empty()) both.open.push_back({++tables_});
  return both;
}

Columns either(const Columns& first, const Columns& second) {
  Columns both{.open = first.open,
               .rest = first.rest,
               .only_numbers = first.only_numbers || second.only_numbers};
  both.rest.add(second.rest);
  const auto add_named = [&](const Columns& own, const Columns& other) {
    for (const auto& [name, flow] : own.named) {
      Flow merged = other.has_dropped(name) ? Flow{flow.marks.doubtful()} : flow;
      const Flow* twin = other.find(name);
      merged.marks.add(twin == nullptr ? other.rest.marks.without(Mark::Kind::kColumn)
                                       : twin->marks);
      both.set(name, std::move(merged));
    }
  };
  add_named(second, first);
  add_named(first, second);
  for (const OpenTable& table : second.open) {
    const auto same = std::ranges::find(both.open, table.id, &OpenTable::id);
    if (same == both.open.end()) {
      both.open.insert(both.open.begin(), table);
      continue;
    }
    same->sliced |= table.sliced;
    for (const std::string& name : table.dropped) {
      if (std::ranges::count(same->dropped, name) == 0) same->dropped.push_back(name);
    }
  }
  return both;
}

}  // namespace assay::code
