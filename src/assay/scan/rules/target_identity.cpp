#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kTargetIdentity{
    "TARGET_IDENTITY", Category::kTargetLeakage, Severity::kCritical, "", "", ""};

}  // namespace

const Check kTargetIdentityCheck{&kTargetIdentity, [](const Scan&, ScanResult&) {}};

}  // namespace assay
