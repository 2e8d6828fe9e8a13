#include "assay/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace assay {

void with_threads(size_t jobs, const std::function<void()>& work) {
  const auto cores = static_cast<size_t>(tbb::info::default_concurrency());
  tbb::task_arena arena(static_cast<int>(jobs == 0 ? cores : std::min(jobs, cores)));
  arena.execute(work);
}

size_t thread_count() { return static_cast<size_t>(tbb::this_task_arena::max_concurrency()); }

void parallel_shards(size_t count, const std::function<void(size_t)>& body) {
  if (count == 1) {
    body(0);
    return;
  }
  // Isolated, or a thread that waits here would pick up an outer loop's long task.
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(size_t{0}, count, body, tbb::static_partitioner()); });
}

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  size_t failed_at = count;
  std::exception_ptr failure;
  parallel_shards(std::min(count, thread_count()), [&](size_t /*worker*/) {
    for (size_t index = next++; index < count; index = next++) {
      try {
        body(index);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (index < failed_at) {
          failed_at = index;
          failure = std::current_exception();
        }
      }
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace assay
