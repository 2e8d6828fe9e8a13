#pragma once

#include "assay/table/finish.h"
#include "assay/table/read.h"
#include "assay/table/source.h"

namespace assay {

// Reads delimited text or JSON Lines. Throws Error.
ReadColumns read_text(const Source& source, const ReadOptions& options);

}  // namespace assay
