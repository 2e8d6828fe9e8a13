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
    const uint64_t present = rows[word];
    // An empty word reads bins that are already in the cache, which is cheaper than a branch.
    const uint8_t* word_bins = bins + (word * 64 & -static_cast<uint64_t>(present != 0));
    uint64_t chosen = 0;
    for (size_t bit = 0; bit < 64; bit += Lanes(d)) {
      uint64_t bits = 0;
      StoreMaskBits(d, goes_left(LoadU(d, word_bins + bit)), reinterpret_cast<uint8_t*>(&bits));
      chosen |= bits << bit;
    }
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

// Writes first_row + i for each set bit i, and some entries more, which are not counted.
HWY_INLINE void list_word(uint64_t bits, uint32_t first_row, uint32_t* listed) {
  const size_t count = hwy::PopCount(bits);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  // Only here is compressing bytes one instruction.
  const Bytes d;
  const hn::CappedTag<uint32_t, 16> wide;
  const hn::Rebind<uint8_t, decltype(wide)> narrow;
  const auto places = Compress(Iota(d, 0), mask_from_low_bits(d, bits));
  StoreU(PromoteTo(wide, LowerHalf(LowerHalf(places))) + Set(wide, first_row), wide, listed);
  if (count <= Lanes(wide)) return;
  alignas(64) std::array<uint8_t, 64> all;
  Store(places, d, all.data());
  for (size_t i = Lanes(wide); i < all.size(); i += Lanes(wide)) {
    StoreU(PromoteTo(wide, Load(narrow, &all[i])) + Set(wide, first_row), wide, listed + i);
  }
#else
  constexpr size_t kUnconditional = 6;
  for (size_t done = 0; done < count; done += kUnconditional) {
    for (size_t i = 0; i < kUnconditional; ++i) {
      listed[done + i] = first_row + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits | uint64_t{1} << 63);
      bits &= bits - 1;
    }
  }
#endif
}

size_t list_rows_kernel(std::span<const uint64_t> rows, uint32_t first_row, uint32_t* listed) {
  // Most leaves are sparse, and a branch on each word would be guessed wrong too often.
  std::array<uint32_t, kListedWords> occupied;
  size_t occupied_count = 0;
  for (uint32_t word = 0; word < rows.size(); ++word) {
    occupied[occupied_count] = word;
    occupied_count += rows[word] != 0 ? 1 : 0;
  }
  size_t count = 0;
  for (const uint32_t word : std::span(occupied).first(occupied_count)) {
    const uint64_t bits = rows[word];
    list_word(bits, first_row + word * 64, listed + count);
    count += hwy::PopCount(bits);
  }
  return count;
}

HWY_INLINE void add_looked_up(std::span<const float> values, const uint8_t* indices,
                              std::span<float> sums) {
  const hn::CappedTag<float, 16> f;
  const hn::Rebind<int32_t, decltype(f)> i;
  const hn::Rebind<uint8_t, decltype(f)> bytes;
  // A gather is no faster than plain loads, but a table of a few vectors can stay in registers.
  constexpr size_t kTable = 32;
  if (MaxLanes(f) < 8 || values.size() > kTable) {
    for (size_t row = 0; row < sums.size(); ++row) sums[row] += values[indices[row]];
    return;
  }
  std::array<float, kTable> table{};
  std::ranges::copy(values, table.begin());
  const auto lanes = static_cast<int32_t>(Lanes(f));
  for (size_t row = 0; row < sums.size(); row += lanes) {
    const auto index = PromoteTo(i, LoadU(bytes, indices + row));
    const auto lane = IndicesFromVec(f, index & Set(i, lanes - 1));
    auto value = TableLookupLanes(LoadU(f, table.data()), lane);
    for (int32_t first = lanes; first < int32_t{kTable}; first += lanes) {
      value = IfThenElse(RebindMask(f, index > Set(i, first - 1)),
                         TableLookupLanes(LoadU(f, &table[first]), lane), value);
    }
    StoreU(LoadU(f, &sums[row]) + value, f, &sums[row]);
  }
}

// Each bit of a row's leaf number is a bitmap too: the union of the leaves that have that bit.
void add_leaf_values_kernel(const uint64_t* rows, size_t stride, std::span<const float> values,
                            std::span<float> margins) {
  constexpr size_t kWords = 64;
  const Bytes d;
  alignas(64) std::array<uint8_t, kWords * 64> leaf_of;
  for (size_t begin = 0; begin < margins.size(); begin += leaf_of.size()) {
    const std::span part = margins.subspan(begin, std::min(leaf_of.size(), margins.size() - begin));
    leaf_of.fill(0);
    for (size_t bit = 1; bit < values.size(); bit *= 2) {
      alignas(64) std::array<uint64_t, kWords> has_bit{};
      for (size_t leaf = bit; leaf < values.size(); leaf = (leaf + 1) | bit) {
        const uint64_t* words = rows + leaf * stride + begin / 64;
        for (size_t word = 0; word < part.size() / 64; ++word) has_bit[word] |= words[word];
      }
      for (size_t row = 0; row < part.size(); row += Lanes(d)) {
        const auto inside = mask_from_low_bits(d, has_bit[row / 64] >> row % 64);
        const auto added = IfThenElseZero(inside, Set(d, static_cast<uint8_t>(bit)));
        Store(Load(d, &leaf_of[row]) | added, d, &leaf_of[row]);
      }
    }
    add_looked_up(values, leaf_of.data(), part);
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
