#include "assay/scan/private_notes.h"

#include <algorithm>

#include "assay/base/text.h"
#include "assay/scan/facts/personal_data.h"

namespace assay {

void withhold_personal_examples(const Table& table, std::span<std::string> notes) {
  for (std::string& note : notes) {
    const size_t example = note.find(" ('");
    if (example == std::string::npos) continue;
    const auto is_personal_subject = [&](const Column& column) {
      return note.find(quote(column.name())) != std::string::npos &&
             !find_personal_data(column, describe_column(column)).kinds().empty();
    };
    if (may_be_personal(note) || std::ranges::any_of(table.columns(), is_personal_subject)) {
      note = note.substr(0, example) + '.';
    }
  }
}

}  // namespace assay
