#include "assay/api/rules.h"

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/code/check.h"
#include "assay/finding/catalogue.h"
#include "assay/leakage/findings.h"
#include "assay/leakage/suspects/search.h"
#include "assay/scan/scan.h"

namespace assay {

std::vector<const Rule*> list_rules(const std::optional<std::string>& code) {
  std::vector<const Rule*> rules = scan_rules();
  for (const Rule& rule : leakage_rules()) rules.push_back(&rule);
  for (const Rule* rule : suspect_rules()) rules.push_back(rule);
  for (const Rule* rule : code_rules()) rules.push_back(rule);
  if (!code) return rules;
  if (const Rule* rule = find_rule(rules, *code)) return {rule};
  throw Error("UNKNOWN_RULE", fmt::format("No rule has the code {}.", quote(*code)),
              suggest_rule(rules, *code));
}

}  // namespace assay
