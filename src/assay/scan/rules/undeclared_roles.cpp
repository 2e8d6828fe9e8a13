#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kUndeclaredRoles{
    "UNDECLARED_ENTITY", Category::kSplit, Severity::kCritical, "", "", ""};

}  // namespace

const Check kUndeclaredRolesCheck{&kUndeclaredRoles, [](const Scan&, ScanResult&) {}};

}  // namespace assay
