#pragma once

#include <span>
#include <string>

#include "assay/table/table.h"

namespace assay {

// The reader's notes can end with a cell, as an example. Takes out those from personal data.
void withhold_personal_examples(const Table& table, std::span<std::string> notes);

}  // namespace assay
