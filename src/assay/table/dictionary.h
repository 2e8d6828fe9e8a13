#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/table/column.h"

namespace assay {

// Numbers strings in the order in which they first come. The strings lie end to end in one buffer,
// so a million of them cost no million allocations.
class Dictionary {
 public:
  int32_t code_of(std::string_view text);

  size_t size() const { return ends_.size(); }
  std::string_view operator[](size_t code) const {
    const size_t start = code == 0 ? 0 : ends_[code - 1];
    return {bytes_.data() + start, ends_[code] - start};
  }
  // By code. They point into the dictionary.
  std::vector<std::string_view> spellings() const;

 private:
  struct Slot {
    uint32_t hash = 0;
    int32_t code = Column::kMissingCode;
  };

  void grow();

  std::vector<char> bytes_;
  std::vector<size_t> ends_;
  std::vector<Slot> slots_;
};

// Replaces each code that is not missing by new_codes[code].
void renumber(std::span<int32_t> codes, std::span<const int32_t> new_codes);

// of_code[code] for each code, and NaN where it is missing.
std::vector<double> values_by_code(std::span<const int32_t> codes, std::span<const double> of_code);

// A text column from codes into `spellings`, which are all used, and may repeat and come in any
// order. An empty spelling is missing.
Column text_column(std::string name, std::vector<int32_t> codes,
                   std::span<const std::string_view> spellings);

}  // namespace assay
