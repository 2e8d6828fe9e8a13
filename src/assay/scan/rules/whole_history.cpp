#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kWholeHistory{
    "WHOLE_HISTORY_STATISTIC", Category::kTime, Severity::kCritical, "", "", ""};

}  // namespace

const Check kWholeHistoryCheck{&kWholeHistory, [](const Scan&, ScanResult&) {}};

}  // namespace assay
