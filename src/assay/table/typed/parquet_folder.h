#pragma once

#include <string>
#include <utility>
#include <vector>

#include "assay/table/notes.h"

namespace assay {

// The columns that folders named key=value give to the files in them.
using Partition = std::vector<std::pair<std::string, std::string>>;

struct FolderFile {
  std::string path;  // Within the folder.
  Partition partition;
};

// The Parquet files under `folder`, part-2 before part-10. Throws Error if there are none.
std::vector<FolderFile> list_parquet_files(const std::string& folder, Notes& notes);

}  // namespace assay
