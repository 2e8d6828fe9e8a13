#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kOwnLabelEncoding{
    "OWN_LABEL_ENCODING", Category::kTargetLeakage, Severity::kCritical, "", "", ""};

}  // namespace

const Check kOwnLabelEncodingCheck{&kOwnLabelEncoding, [](const Scan&, ScanResult&) {}};

}  // namespace assay
