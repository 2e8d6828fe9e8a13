#include "assay/code/flow/marks.h"

#include <algorithm>

namespace assay::code {
namespace {

uint32_t id_of_held(const Held& held) { return held.mark->id; }

}  // namespace

Marks::Marks(std::vector<Held> held) {
  if (!held.empty()) held_ = std::make_shared<const std::vector<Held>>(std::move(held));
}

bool Marks::includes(const Marks& other) const {
  if (held_ == other.held_) return true;
  const Held* own = begin();
  return size() >= other.size() && std::ranges::all_of(other, [&](const Held& wanted) {
           own = std::find_if(own, end(), [&](const Held& one) { return one.mark == wanted.mark; });
           return own != end() && (own->certain || !wanted.certain);
         });
}

void Marks::add(const Marks& more) {
  if (includes(more)) return;
  if (more.includes(*this)) {
    held_ = more.held_;
    return;
  }
  std::vector<Held> all(size() + more.size());
  std::ranges::merge(*this, more, all.begin(), {}, id_of_held, id_of_held);
  *this = without_repeats(std::move(all));
}

Marks Marks::without_repeats(std::vector<Held> sorted) {
  size_t kept = 0;
  for (const Held one : sorted) {
    if (kept == 0 || sorted[kept - 1].mark != one.mark) sorted[kept++] = one;
    sorted[kept - 1].certain |= one.certain;
  }
  sorted.resize(kept);
  return Marks(std::move(sorted));
}

bool Marks::has(const Mark* mark) const {
  return std::ranges::binary_search(*this, mark->id, {}, id_of_held);
}

const Mark* Marks::first(Mark::Kind kind) const {
  const Held* found =
      std::ranges::find(*this, kind, [](const Held& one) { return one.mark->kind; });
  return found == end() ? nullptr : found->mark;
}

Marks Marks::doubtful() const {
  if (std::ranges::none_of(*this, &Held::certain)) return *this;
  std::vector<Held> held;
  for (const Held& one : *this) {
    if (one.mark->kind != Mark::Kind::kColumn) held.push_back({one.mark, false});
  }
  return Marks(std::move(held));
}

Marks Marks::united(std::span<const Marks* const> sets) {
  std::vector<Held> all;
  for (const Marks* set : sets) all.insert(all.end(), set->begin(), set->end());
  std::ranges::sort(all, {}, id_of_held);
  return without_repeats(std::move(all));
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
