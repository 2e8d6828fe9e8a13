#include <algorithm>

#include <fmt/ranges.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kPersonalValues{
    .code = "PERSONAL_DATA_VALUES",
    .category = Category::kPrivacy,
    .severity = Severity::kHigh,
    .finds =
        "E-mail addresses, phone numbers, card numbers, IBANs, US social security numbers, Aadhaar "
        "numbers, Indian PANs and IP addresses, alone in a cell or inside text.",
    .why = "A model can remember them, and every copy of the table exposes them.",
    .remedy = "Remove or redact the values. To link rows, use a random key in their place.",
};

void check_personal_data_values(const Scan& scan, ScanResult& result) {
  for (size_t index = 0; index < scan.personal.size(); ++index) {
    const PersonalData& personal = scan.personal[index];
    if (personal.by_value.empty()) continue;
    const std::string& name = all_rows(scan.data).column(index).name();
    Evidence evidence = {{"kinds", personal.kinds()}};
    std::vector<std::string> counts;
    for (const PersonalValues& values : personal.by_value) {
      counts.push_back(fmt::format("{} in {}{}", values.kind, values.counted_all ? "" : "at least ",
                                   count_of(values.rows, "row")));
      evidence.emplace_back(fmt::format("{}_rows", values.kind), values.rows);
    }
    evidence.emplace_back("counted_all",
                          std::ranges::all_of(personal.by_value, &PersonalValues::counted_all));
    result.findings.push_back(
        {&kPersonalValues,
         Severity::kHigh,
         Basis::kMeasured,
         {name},
         fmt::format("{} holds personal data: {}.", quote(name), fmt::join(counts, ", ")),
         std::move(evidence)});
  }
}

}  // namespace

const Check kPersonalValuesCheck{&kPersonalValues, check_personal_data_values};

}  // namespace assay
