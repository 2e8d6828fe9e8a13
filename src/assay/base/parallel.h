#pragma once

#include <cstddef>
#include <functional>

namespace assay {

// Runs `work` with at most `jobs` threads for the loops inside it; 0 means every core.
void with_threads(size_t jobs, const std::function<void()>& work);

// How many threads a loop started here may use.
size_t thread_count();

// Calls body(0) ... body(count - 1). Indices start in order and a thread holds one at a time, so
// put the longest first. If several throw, the lowest index's exception is the one rethrown.
void parallel_for(size_t count, const std::function<void(size_t)>& body);

// For `count` equal, short steps that are repeated many times: an index tends to stay on the same
// thread from call to call, and so finds its data in that core's cache.
void parallel_shards(size_t count, const std::function<void(size_t)>& body);

}  // namespace assay
