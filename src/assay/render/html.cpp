#include "assay/render/html.h"

#include "assay/base/error.h"

namespace assay {

std::string render_html(const Report& /*report*/) {
  throw Error("BAD_OPTION", "A page cannot be written yet.");
}

}  // namespace assay
