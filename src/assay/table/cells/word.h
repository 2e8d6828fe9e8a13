#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace assay {

// Eight characters in one integer, the first in its lowest byte, are handled without a branch each.
static_assert(std::endian::native == std::endian::little);

constexpr uint64_t in_each_byte(char c) {
  return uint64_t{0x0101010101010101} * static_cast<unsigned char>(c);
}

// The top bit of each byte that equals `wanted`.
constexpr uint64_t matching_bytes(uint64_t word, char wanted) {
  constexpr uint64_t kLowBits = in_each_byte(0x7F);
  word ^= in_each_byte(wanted);
  return ~(((word & kLowBits) + kLowBits) | word | kLowBits);
}

// One to eight characters, reading nothing beyond them.
inline uint64_t load_word(std::string_view text) {
  const size_t size = text.size();
  if (size < 4) {
    const auto placed = [&](size_t i) { return uint64_t{static_cast<uint8_t>(text[i])} << 8 * i; };
    return placed(0) | placed(size / 2) | placed(size - 1);
  }
  uint32_t front = 0;
  uint32_t back = 0;
  std::memcpy(&front, text.data(), 4);
  std::memcpy(&back, text.data() + size - 4, 4);
  return front | uint64_t{back} << 8 * (size - 4);
}

constexpr bool has_only_digits(uint64_t word) {
  constexpr uint64_t kHighHalves = ~in_each_byte(0x0F);
  return (word & kHighHalves) == in_each_byte('0') &&
         ((word + in_each_byte(6)) & kHighHalves) == in_each_byte('0');
}

// The number that eight digits spell: neighbours are joined in pairs, fours and eights.
constexpr uint64_t value_of_digits(uint64_t word) {
  word &= in_each_byte(0x0F);
  word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
  word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
  return (word * 10000 + (word >> 32)) & 0xFFFFFFFF;
}

}  // namespace assay
