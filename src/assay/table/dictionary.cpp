#include "assay/table/dictionary.h"

#include <algorithm>
#include <utility>

#include "assay/base/random.h"
#include "assay/base/sort.h"
#include "assay/table/cells/spelling.h"
#include "assay/table/cells/word.h"

namespace assay {
namespace {

// Most cells are a word or two, for which a call to std::hash costs more than the hashing.
uint32_t hash_of(std::string_view text) {
  uint64_t hash = text.size();
  for (; text.size() > 8; text.remove_prefix(8))
    hash = mix_bits(hash ^ load_word(text.substr(0, 8)));
  return static_cast<uint32_t>(text.empty() ? hash : mix_bits(hash ^ load_word(text)));
}

// A key holds four bytes of a spelling above its code.
constexpr size_t kKeyBytes = 4;

int32_t code_in(uint64_t key) { return static_cast<int32_t>(key & 0xFFFFFFFF); }

// Sorted codes lead all over memory, so later spellings are fetched while this one is used.
std::string_view spelling_at(std::span<const uint64_t> keys, size_t i,
                             std::span<const std::string_view> spellings) {
  constexpr size_t kAhead = 8;
  if (i + 2 * kAhead < keys.size()) {
    __builtin_prefetch(&spellings[code_in(keys[i + 2 * kAhead])]);
    __builtin_prefetch(spellings[code_in(keys[i + kAhead])].data());
  }
  return spellings[code_in(keys[i])];
}

uint64_t bytes_at(std::string_view text, size_t offset) {
  uint64_t bytes = 0;
  for (size_t i = offset; i < offset + kKeyBytes; ++i) {
    bytes = bytes << 8 | (i < text.size() ? static_cast<unsigned char>(text[i]) : 0U);
  }
  return bytes;
}

// Puts codes in the byte order of their spellings: a radix sort from the front, since comparing
// whole strings misses the cache at every step.
void sort_by_spelling(std::span<uint64_t> all, std::span<const std::string_view> spellings) {
  constexpr size_t kShortRun = 16;
  constexpr size_t kDeepest = 64;
  std::vector<std::pair<std::span<uint64_t>, size_t>> runs{{all, 0}};
  while (!runs.empty()) {
    const auto [keys, offset] = runs.back();
    runs.pop_back();
    if (keys.size() <= kShortRun || offset >= kDeepest) {
      std::ranges::sort(keys, {}, [&](uint64_t key) { return spellings[code_in(key)]; });
      continue;
    }
    for (size_t i = 0; i < keys.size(); ++i) {
      keys[i] =
          bytes_at(spelling_at(keys, i, spellings), offset) << 32 | static_cast<uint32_t>(keys[i]);
    }
    sort_values(keys);
    for (size_t start = 0, end = 0; start < keys.size(); start = end) {
      while (end < keys.size() && keys[end] >> 32 == keys[start] >> 32) ++end;
      if (end - start > 1) runs.emplace_back(keys.subspan(start, end - start), offset + kKeyBytes);
    }
  }
}

}  // namespace

int32_t Dictionary::code_of(std::string_view text) {
  if (2 * size() >= slots_.size()) grow();
  const auto hash = hash_of(text);
  const size_t mask = slots_.size() - 1;
  size_t at = hash & mask;
  for (; slots_[at].code != Column::kMissingCode; at = (at + 1) & mask) {
    if (slots_[at].hash == hash && (*this)[slots_[at].code] == text) return slots_[at].code;
  }
  slots_[at] = {hash, static_cast<int32_t>(size())};
  bytes_.insert(bytes_.end(), text.begin(), text.end());
  ends_.push_back(bytes_.size());
  return slots_[at].code;
}

void Dictionary::grow() {
  const std::vector<Slot> old =
      std::exchange(slots_, std::vector<Slot>(std::max<size_t>(16, 2 * slots_.size())));
  const size_t mask = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.code == Column::kMissingCode) continue;
    size_t at = slot.hash & mask;
    while (slots_[at].code != Column::kMissingCode) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

std::vector<std::string_view> Dictionary::spellings() const {
  std::vector<std::string_view> all(size());
  for (size_t code = 0; code < all.size(); ++code) all[code] = (*this)[code];
  return all;
}

void renumber(std::span<int32_t> codes, std::span<const int32_t> new_codes) {
  for (int32_t& code : codes) {
    if (code != Column::kMissingCode) code = new_codes[code];
  }
}

std::vector<double> values_by_code(std::span<const int32_t> codes,
                                   std::span<const double> of_code) {
  std::vector<double> values(codes.size());
  std::ranges::transform(codes, values.begin(), [&](int32_t code) {
    return code == Column::kMissingCode ? kMissingValue : of_code[code];
  });
  return values;
}

Column text_column(std::string name, std::vector<int32_t> codes,
                   std::span<const std::string_view> spellings) {
  std::vector<uint64_t> order;
  order.reserve(spellings.size());
  for (size_t code = 0; code < spellings.size(); ++code) {
    if (!spellings[code].empty()) order.push_back(code);
  }
  sort_by_spelling(order, spellings);
  std::vector<int32_t> new_codes(spellings.size(), Column::kMissingCode);
  std::vector<std::string> levels;
  levels.reserve(order.size());
  for (size_t i = 0; i < order.size(); ++i) {
    const std::string_view spelling = spelling_at(order, i, spellings);
    if (levels.empty() || levels.back() != spelling) levels.emplace_back(spelling);
    new_codes[code_in(order[i])] = static_cast<int32_t>(levels.size() - 1);
  }
  renumber(codes, new_codes);
  return {std::move(name), std::move(codes), std::move(levels)};
}

}  // namespace assay
