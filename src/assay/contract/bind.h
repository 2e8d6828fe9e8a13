#pragma once

#include "assay/contract/config.h"
#include "assay/contract/dataset.h"

namespace assay {

// Gives the table's columns their roles, and drops the rows that have no target or lie before
// `from_period`. `test` is only compared with the table, and adds no row to it.
// Throws Error for a name that the table lacks.
Dataset bind_contract(Table table, const Contract& contract, const std::optional<Table>& test = {});

}  // namespace assay
