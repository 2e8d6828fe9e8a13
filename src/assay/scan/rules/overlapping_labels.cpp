#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kOverlappingLabels{
    "OVERLAPPING_LABELS", Category::kTime, Severity::kCritical, "", "", ""};

}  // namespace

const Check kOverlappingLabelsCheck{&kOverlappingLabels, [](const Scan&, ScanResult&) {}};

}  // namespace assay
