#pragma once

#include <cstddef>
#include <new>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

// The instruction sets that both this build and this CPU have, best first.
std::vector<std::string> simd_targets();

// Makes every kernel use the named one. Call it before any work starts. Throws Error.
void force_simd_target(std::string_view name);

// For a large array, which is otherwise slow to fill at first and to read here and there.
void ask_for_huge_pages(void* memory, size_t bytes);

template <class T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  CacheLineAllocator() = default;
  template <class Other>
  explicit CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) {
    void* memory = operator new(count * sizeof(T), kAlignment);
    ask_for_huge_pages(memory, count * sizeof(T));
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, size_t /*count*/) { operator delete(memory, kAlignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

// A vector that starts on a cache line, so that no SIMD load straddles two.
template <class T>
using AlignedVector = std::vector<T, CacheLineAllocator<T>>;

constexpr size_t round_up(size_t count, size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace assay
