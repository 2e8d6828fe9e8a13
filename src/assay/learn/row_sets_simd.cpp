#include "assay/learn/row_sets_simd.h"

#include <algorithm>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "assay/learn/row_sets_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace assay::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<uint8_t, 64>;

template <class Tag>
HWY_INLINE hn::Mask<Tag> mask_from_low_bits(Tag tag, uint64_t bits) {
  return LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&bits));
}

struct InRange {
  uint8_t first;
  uint8_t last;

  HWY_INLINE hn::Mask<Bytes> operator()(hn::Vec<Bytes> bins) const {
    const Bytes d;
    const auto offset = bins - Set(d, first);
    return Min(offset, Set(d, static_cast<uint8_t>(last - first))) == offset;
  }
};

struct InMembers {
  alignas(16) std::array<uint8_t, 32> members;

  HWY_INLINE hn::Mask<Bytes> operator()(hn::Vec<Bytes> bins) const {
    const Bytes d;
#if HWY_TARGET == HWY_SCALAR
    const uint8_t bin = GetLane(bins);
    return TestBit(Set(d, members[bin / 8]), Set(d, static_cast<uint8_t>(1 << bin % 8)));
#else
    alignas(16) static constexpr std::array<uint8_t, 16> kBits = {1, 2, 4, 8, 16, 32, 64, 128};
    const auto index = hn::ShiftRight<3>(bins) & Set(d, 15);
    const auto byte =
        IfThenElse(TestBit(bins, Set(d, 128)), TableLookupBytes(LoadDup128(d, &members[16]), index),
                   TableLookupBytes(LoadDup128(d, members.data()), index));
    return TestBit(byte, TableLookupBytes(LoadDup128(d, kBits.data()), bins & Set(d, 7)));
#endif
  }
};

template <class GoesLeft>
HWY_INLINE size_t move_rows(const uint8_t* bins, const GoesLeft goes_left, std::span<uint64_t> rows,
                            uint64_t* left) {
  const Bytes d;
  size_t count = 0;
  for (size_t word = 0; word < rows.size(); ++word) {
    uint64_t chosen = 0;
    for (size_t bit = 0; bit < 64; bit += Lanes(d)) {
      uint64_t bits = 0;
      StoreMaskBits(d, goes_left(LoadU(d, bins + word * 64 + bit)),
                    reinterpret_cast<uint8_t*>(&bits));
      chosen |= bits << bit;
    }
    const uint64_t present = rows[word];
    left[word] = present & chosen;
    rows[word] = present & ~chosen;
    count += hwy::PopCount(present & chosen);
  }
  return count;
}

size_t move_rows_kernel(const uint8_t* bins, const BinSet& goes_left, std::span<uint64_t> rows,
                        uint64_t* left) {
  return goes_left.unordered
             ? move_rows(bins, InMembers{goes_left.members}, rows, left)
             : move_rows(bins, InRange{goes_left.first, goes_left.last}, rows, left);
}

size_t list_rows_kernel(std::span<const uint64_t> rows, uint32_t first_row, uint32_t* listed) {
  // Most leaves are sparse, and a branch on each word would be guessed wrong too often.
  std::array<uint32_t, kListedWords> occupied;
  size_t occupied_count = 0;
  for (uint32_t word = 0; word < rows.size(); ++word) {
    occupied[occupied_count] = word;
    occupied_count += rows[word] != 0 ? 1 : 0;
  }
  const hn::CappedTag<uint32_t, 16> d;
  const auto lanes = static_cast<uint32_t>(Lanes(d));
  uint32_t* end = listed;
  for (const uint32_t word : std::span(occupied).first(occupied_count)) {
    const uint64_t bits = rows[word];
    auto numbers = Iota(d, 0) + Set(d, first_row + word * 64);
    for (size_t bit = 0; bit < 64; bit += lanes) {
      const uint64_t part = bits >> bit & ((1U << lanes) - 1);
      StoreU(Compress(numbers, mask_from_low_bits(d, part)), d, end);
      end += hwy::PopCount(part);
      numbers = numbers + Set(d, lanes);
    }
  }
  return static_cast<size_t>(end - listed);
}

void add_leaf_values_kernel(const uint64_t* rows, size_t stride, std::span<const float> values,
                            std::span<float> margins) {
  constexpr size_t kWords = 32;
  const Bytes d;
  alignas(64) std::array<uint8_t, kWords * 64> leaf_of;
  for (size_t begin = 0; begin < margins.size(); begin += leaf_of.size()) {
    const std::span part = margins.subspan(begin, std::min(leaf_of.size(), margins.size() - begin));
    leaf_of.fill(0);
    for (size_t leaf = 1; leaf < values.size(); ++leaf) {
      const uint64_t* words = rows + leaf * stride + begin / 64;
      const auto number = Set(d, static_cast<uint8_t>(leaf));
      for (size_t row = 0; row < part.size(); row += Lanes(d)) {
        const auto inside = mask_from_low_bits(d, words[row / 64] >> row % 64);
        Store(IfThenElse(inside, number, Load(d, &leaf_of[row])), d, &leaf_of[row]);
      }
    }
    for (size_t row = 0; row < part.size(); ++row) part[row] += values[leaf_of[row]];
  }
}

}  // namespace
}  // namespace assay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay {

static_assert(std::endian::native == std::endian::little, "Words are read as mask bytes.");

HWY_EXPORT(move_rows_kernel);
HWY_EXPORT(list_rows_kernel);
HWY_EXPORT(add_leaf_values_kernel);

size_t move_rows_left(const uint8_t* bins, const BinSet& goes_left, std::span<uint64_t> rows,
                      uint64_t* left) {
  return HWY_DYNAMIC_DISPATCH(move_rows_kernel)(bins, goes_left, rows, left);
}

size_t list_rows(std::span<const uint64_t> rows, uint32_t first_row, uint32_t* listed) {
  return HWY_DYNAMIC_DISPATCH(list_rows_kernel)(rows, first_row, listed);
}

void add_leaf_values(const uint64_t* rows, size_t stride, std::span<const float> values,
                     std::span<float> margins) {
  HWY_DYNAMIC_DISPATCH(add_leaf_values_kernel)(rows, stride, values, margins);
}

}  // namespace assay
#endif
