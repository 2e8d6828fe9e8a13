#include "assay/contract/horizon.h"

#include "assay/base/error.h"

namespace assay {

bool names_a_column(const Table& table, const Declared& horizon) {
  return table.find(horizon.text).has_value();
}

void bind_horizon(Dataset& /*data*/, const Declared& horizon) {
  throw Error("BAD_HORIZON", horizon.origin + ": a horizon cannot be read yet.", "");
}

}  // namespace assay
