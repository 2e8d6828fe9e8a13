#pragma once

#include <string>
#include <string_view>

#include "assay/table/finish.h"
#include "assay/table/read.h"
#include "assay/table/source.h"

namespace assay {

// Whether a file that starts so is Parquet or Arrow IPC.
bool is_typed_format(std::string_view head);

// These throw Error.
ReadColumns read_typed(const Source& source, const ReadOptions& options);
ReadColumns read_parquet_folder(const std::string& folder, const ReadOptions& options);

}  // namespace assay
