#pragma once

#include <cstddef>

namespace assay::code {

// A loop, or a tuner's calls of its objective.
struct Loop {
  size_t depth = 0;
  size_t fits_before = 0;
  size_t objects_before = 0;
  bool is_running = true;
};

// Whether a value differs from one turn of a loop to the next. That ends with the loop.
class Variation {
 public:
  Variation() = default;
  explicit Variation(const Loop* loop) : loop_(loop) {}

  // Of an item that stands for many, until a loop takes it up.
  static Variation pending() { return Variation(&kNotBegun); }

  operator bool() const { return loop_ != nullptr && loop_->is_running; }
  bool is_pending() const { return loop_ == &kNotBegun; }
  bool ever() const { return loop_ != nullptr; }

  // The outer loop is kept, since it lasts longer.
  Variation& operator|=(Variation other) {
    if (other && (!*this || other.loop_->depth < loop_->depth)) loop_ = other.loop_;
    return *this;
  }
  Variation operator|(Variation other) const { return other |= *this; }

 private:
  static constexpr Loop kNotBegun{.is_running = false};

  const Loop* loop_ = nullptr;
};

}  // namespace assay::code
