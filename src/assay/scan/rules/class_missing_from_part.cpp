#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kClassMissing{
    .code = "CLASS_MISSING_FROM_PART",
    .category = Category::kSplit,
    .severity = Severity::kHigh,
    .finds =
        "A class of the target that one part of the split lacks. It is medium where there are more "
        "than two classes and the training part has them all.",
    .why =
        "A class that is never trained on cannot be predicted, and one that is never tested is not "
        "scored.",
    .remedy = "Stratify the split, or merge the rarest classes.",
};

std::string name_class(const Scan& scan, Row row) {
  const Target& target = scan.data.target;
  const std::string value = all_rows(scan.data).column(target.column).text(row);
  return target.merges_values && value != target.class_names[1] ? target.class_names[0] : value;
}

void report_lacking(const Scan& scan, const PartPair& pair, Part lacking,
                    std::span<const size_t> there, std::span<const size_t> elsewhere,
                    ScanResult& result) {
  std::vector<std::string> classes;
  for (size_t label = 0; label < there.size(); ++label) {
    if (there[label] > 0 || elsewhere[label] == 0) continue;
    classes.push_back(name_class(scan, scan.split.labels.first_rows[label]));
  }
  if (classes.empty()) return;
  const bool may_be_shown = scan.personal[scan.data.target.column].kinds().empty();
  result.findings.push_back(
      {.rule = &kClassMissing,
       .severity =
           lacking == Part::kTrain || there.size() == 2 ? Severity::kHigh : Severity::kMedium,
       .basis = Basis::kMeasured,
       .columns = {scan.target().name()},
       .message = fmt::format("The {} part lacks {} that the {} part has{}.", name_of(lacking),
                              count_of(classes.size(), "class", "classes"),
                              name_of(lacking == pair.learned ? pair.held_out : pair.learned),
                              may_be_shown ? ": " + quote_all(classes) : ""),
       .evidence = pair.with_parts({{"classes", classes.size()}})});
}

void check_class_missing_from_part(const Scan& scan, ScanResult& result) {
  for (const PartPair& pair : scan.split.pairs) {
    if (pair.learned != Part::kTrain) continue;
    const std::vector<size_t> learned = count_by_code(scan.split.labels, pair.learned_rows);
    const std::vector<size_t> held_out = count_by_code(scan.split.labels, pair.held_out_rows);
    if (std::ranges::max(held_out) == 0) {
      result.not_checked.push_back(
          {fmt::format("The target in the {} part", name_of(pair.held_out)),
           "None of its rows has one."});
    } else if (scan.data.target.kind != TargetKind::kNumeric) {
      report_lacking(scan, pair, pair.learned, learned, held_out, result);
      report_lacking(scan, pair, pair.held_out, held_out, learned, result);
    }
  }
}

}  // namespace

const Check kClassMissingCheck{&kClassMissing, check_class_missing_from_part};

}  // namespace assay
