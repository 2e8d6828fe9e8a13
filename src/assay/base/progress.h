#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace assay {

// Counts the work of a long run, stage by stage, from any thread.
class Progress {
 public:
  // Called often, one call at a time. It cancels the run by throwing.
  using Listener = std::function<void(std::string_view stage, double fraction)>;

  explicit Progress(Listener listener = {}) : listener_(std::move(listener)) {}

  void begin(std::string stage, uint64_t total) {
    stage_ = std::move(stage);
    total_ = total;
    done_ = 0;
    advance(0);
  }

  void advance(uint64_t work) {
    if (!listener_) return;
    const std::scoped_lock lock(mutex_);
    done_ += work;
    listener_(stage_, total_ == 0 ? 1.0 : static_cast<double>(done_) / static_cast<double>(total_));
  }

 private:
  Listener listener_;
  std::mutex mutex_;
  std::string stage_;
  uint64_t total_ = 0;
  uint64_t done_ = 0;
};

}  // namespace assay
