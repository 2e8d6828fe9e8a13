#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace assay {

// A bijective scrambler: the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
constexpr uint64_t mix_bits(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// A random stream keyed by seed, purpose and task, so that no result depends on which thread drew
// it or when. The standard distributions are avoided: they differ between libraries.
class Random {
 public:
  Random(uint64_t seed, std::string_view purpose, uint64_t task = 0) : state_(mix_bits(seed)) {
    for (const char c : purpose) state_ = next() ^ static_cast<unsigned char>(c);
    state_ = mix_bits(next() + task);
  }

  uint64_t next() { return mix_bits(state_ += 0x9e3779b97f4a7c15); }

  // In [0, bound). The bias is below bound / 2^64.
  uint32_t below(uint32_t bound) {
    return static_cast<uint32_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }

  // In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  template <class T>
  void shuffle(std::span<T> items) {
    for (auto left = static_cast<uint32_t>(items.size()); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  uint64_t state_;
};

}  // namespace assay
