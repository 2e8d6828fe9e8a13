#include <algorithm>

#include <fmt/core.h>

#include "assay/base/sort.h"
#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kRepeatedKeys{
    .code = "REPEATED_ENTITY_TIME",
    .category = Category::kTime,
    .severity = Severity::kMedium,
    .finds =
        "Rows with the same entity and the same time. It is low where most rows are such, as in a "
        "table of events.",
    .why =
        "A join that multiplies rows, or a later correction kept beside the original, counts one "
        "case twice.",
    .remedy = "Keep one row for each entity and time, or use a finer time.",
};

void check_repeated_entity_time(const Scan& scan, ScanResult& result) {
  const Dataset& data = scan.data;
  if (!data.entities || !data.periods) return;
  std::vector<uint64_t> keys;
  keys.reserve(data.table.rows());
  for (size_t row = 0; row < data.table.rows(); ++row) {
    const int32_t period = data.periods->order.codes[row];
    if (period >= 0)
      keys.push_back(uint64_t{data.entities->ids[row]} << 32 | static_cast<uint32_t>(period));
  }
  // Most panels come in this order already.
  if (!std::ranges::is_sorted(keys)) sort_values(keys);
  const size_t repeats = std::ranges::unique(keys).size();
  if (repeats == 0) return;
  const std::string& entity = data.table.column(data.entities->column).name();
  result.findings.push_back(
      {.rule = &kRepeatedKeys,
       .severity = 2 * repeats > keys.size() ? Severity::kLow : Severity::kMedium,
       .basis = Basis::kMeasured,
       .columns = {entity},
       .message = fmt::format("An earlier row's {} and {} come again in {} ({}).", quote(entity),
                              quote(data.periods->axis.name()), count_of(repeats, "row"),
                              percent(repeats, keys.size())),
       .evidence = {{"repeated_rows", repeats}}});
}

}  // namespace

const Check kRepeatedKeysCheck{&kRepeatedKeys, check_repeated_entity_time};

}  // namespace assay
