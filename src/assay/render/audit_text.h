#pragma once

#include "assay/finding/audit.h"
#include "assay/render/terminal.h"

namespace assay {

// The scores, causes and null of an audit; for a dry run, its folds.
void write_audit(const Audit& audit, bool has_entities, TerminalText& out);

}  // namespace assay
