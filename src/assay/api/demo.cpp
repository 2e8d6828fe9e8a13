#include "assay/api/demo.h"

#include <array>

#include <fmt/core.h>

#include "assay/base/random.h"
#include "assay/contract/config_text.h"
#include "assay/stats/logistic.h"

namespace assay {
namespace {

constexpr uint32_t kDemoCustomers = 1500;

std::string customer_rows(uint32_t customer) {
  constexpr std::array kPlans = {"basic", "plus", "family"};
  Random random(0, "demo", customer);
  const auto count = [&](double chance) {
    uint32_t hits = 0;
    for (int tries = 0; tries < 3; ++tries) hits += random.uniform() < chance ? 1 : 0;
    return hits;
  };
  const uint32_t plan = random.below(kPlans.size());
  uint32_t tenure = 1 + random.below(60);
  const double usual_spend = 20 + 50 * random.uniform();
  std::string rows;
  for (uint32_t month = 1 + random.below(10); month <= 12; ++month, ++tenure) {
    const uint32_t tickets = count(0.2);
    const double change = 0.8 * random.uniform() - 0.4;
    const bool leaves = random.uniform() <
                        logistic(-1.7 - 0.6 * plan + 0.9 * tickets - 3.5 * change - 0.025 * tenure);
    const uint32_t calls = count(leaves ? 0.35 : 0.04);
    const bool surveyed = leaves && random.uniform() < 0.2;
    const std::string survey = surveyed ? std::to_string(1 + random.below(5)) : "";
    rows += fmt::format("C{:04},2024-{:02},{},{},{:.2f},{:.2f},{},{},{},{}\n", customer, month,
                        kPlans.at(plan), tenure, usual_spend * (1 + change), change, tickets, calls,
                        survey, leaves ? "yes" : "no");
    if (leaves) break;
  }
  return rows;
}

}  // namespace

std::string demo_table() {
  std::string table =
      "customer_id,month,plan,tenure_months,spend,spend_change,support_tickets,retention_calls,"
      "survey_stars,churned\n";
  for (uint32_t customer = 1; customer <= kDemoCustomers; ++customer)
    table += customer_rows(customer);
  return table;
}

std::string demo_config() {
  return config_text({.contract = {.target = Declared{"churned", ""},
                                   .entity = Declared{"customer_id", ""},
                                   .time = Declared{"month", ""},
                                   .forbidden = {{"retention_calls", ""}}},
                      .data = kDemoTableName});
}

}  // namespace assay
