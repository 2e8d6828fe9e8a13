#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kOverwrittenCells{
    "OVERWRITTEN_CELLS", Category::kTime, Severity::kCritical, "", "", ""};

}  // namespace

const Check kOverwrittenCellsCheck{&kOverwrittenCells, [](const Scan&, ScanResult&) {}};

}  // namespace assay
