#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kPersonalName{
    .code = "PERSONAL_DATA_NAME",
    .category = Category::kPrivacy,
    .severity = Severity::kMedium,
    .finds =
        "A column named for personal data, such as a surname, an address or a birth date, whose "
        "values no pattern confirms. Flags and counts are left out.",
    .why = "Names and addresses have no form to test, and identify people all the same.",
    .remedy =
        "Remove the column, or make it coarse: an age band for a birth date, a region for an "
        "address.",
};

void check_personal_data_name(const Scan& scan, ScanResult& result) {
  for (size_t index = 0; index < scan.personal.size(); ++index) {
    const PersonalData& personal = scan.personal[index];
    if (personal.by_name.empty() || !personal.by_value.empty()) continue;
    const std::string& name = all_rows(scan.data).column(index).name();
    result.findings.push_back(
        {&kPersonalName,
         Severity::kMedium,
         Basis::kSuspected,
         {name},
         fmt::format("{} is named like personal data ({}).", quote(name), personal.by_name),
         {{"kinds", personal.kinds()}}});
  }
}

}  // namespace

const Check kPersonalNameCheck{&kPersonalName, check_personal_data_name};

}  // namespace assay
