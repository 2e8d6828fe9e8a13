#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kFutureValue{"FUTURE_VALUE", Category::kTime, Severity::kCritical, "", "", ""};

}  // namespace

const Check kFutureValueCheck{&kFutureValue, [](const Scan&, ScanResult&) {}};

}  // namespace assay
