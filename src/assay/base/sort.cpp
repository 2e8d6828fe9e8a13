#include "assay/base/sort.h"

#include <hwy/contrib/sort/vqsort.h>

namespace assay {

void sort_values(std::span<double> values) {
  hwy::Sorter()(values.data(), values.size(), hwy::SortAscending());
}

void sort_values(std::span<uint64_t> values) {
  hwy::Sorter()(values.data(), values.size(), hwy::SortAscending());
}

}  // namespace assay
