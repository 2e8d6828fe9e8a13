#pragma once

#include "assay/finding/report.h"
#include "assay/render/terminal.h"

namespace assay {

// The scores, causes and null of an audit; for a dry run, its folds.
void write_audit(const Audit& audit, bool has_entities, TerminalText& out);

// Each suspect with its cost, then the lines that answer for them.
void write_suspects(const Audit& audit, const DataSummary& data, TerminalText& out);

}  // namespace assay
