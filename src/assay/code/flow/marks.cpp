#include "assay/code/flow/marks.h"

#include <algorithm>

namespace assay::code {
namespace {

uint32_t id_of_held(const Held& held) { return held.mark->id; }

}  // namespace

void Marks::add(const Marks& more) {
  if (more.empty()) return;
  std::vector<Held> all(size() + more.size());
  std::ranges::merge(held_, more.held_, all.begin(), {}, id_of_held, id_of_held);
  held_.clear();
  for (const Held& one : all) {
    if (held_.empty() || held_.back().mark != one.mark) held_.push_back(one);
    held_.back().certain |= one.certain;
  }
}

bool Marks::has(const Mark* mark) const {
  return std::ranges::binary_search(held_, mark->id, {}, id_of_held);
}

const Mark* Marks::first(Mark::Kind kind) const {
  const auto found = std::ranges::find(held_, kind, [](const Held& one) { return one.mark->kind; });
  return found == held_.end() ? nullptr : found->mark;
}

Marks Marks::doubtful() const {
  Marks marks = without(Mark::Kind::kColumn);
  for (Held& one : marks.held_) one.certain = false;
  return marks;
}

Marks Marks::only(Mark::Kind kind) const {
  return where([&](const Mark& mark) { return mark.kind == kind; });
}

Marks Marks::without(Mark::Kind kind) const {
  return where([&](const Mark& mark) { return mark.kind != kind; });
}

Marks Marks::shared_with(const Marks& other) const {
  return where([&](const Mark& mark) { return other.has(&mark); });
}

}  // namespace assay::code
