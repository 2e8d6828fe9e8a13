#include "assay/leakage/fold_plan.h"

#include <cmath>
#include <set>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "assay/base/random.h"
#include "assay/contract/bind.h"
#include "assay/leakage/audit.h"

namespace assay {
namespace {

// Rows of random entities in random periods, some with no time. `sticky` is the chance that a row
// has its entity's own label; `leak` is the label, blurred.
Dataset random_panel(uint64_t seed, size_t rows, uint32_t periods, double sticky) {
  Random random(seed, "panel");
  std::vector<std::vector<double>> cells(5, std::vector<double>(rows));
  for (size_t row = 0; row < rows; ++row) {
    const uint32_t entity = random.below(150);
    cells[0][row] = entity;
    cells[1][row] = random.below(50) == 0 ? std::nan("") : random.below(periods);
    cells[2][row] = random.uniform() < sticky ? entity % 2 : random.below(2);
    cells[3][row] = cells[2][row] + random.below(3);
    cells[4][row] = random.below(4);
  }
  std::vector<Column> columns;
  for (const char* name : {"entity", "time", "y", "leak", "noise"}) {
    columns.emplace_back(name, ColumnType::kInteger, std::move(cells[columns.size()]));
  }
  Contract contract;
  contract.entity = {"entity", ""};
  contract.time = {"time", ""};
  contract.target = {"y", ""};
  contract.forbidden = {{"leak", ""}, {"noise", ""}};
  return bind_contract(Table(std::move(columns)), contract);
}

std::set<double> values_in(const Dataset& data, size_t column, std::span<const Row> rows) {
  std::set<double> values;
  for (const Row row : rows) values.insert(data.table.column(column).values()[row]);
  return values;
}

bool shares_an_entity(const Dataset& data, const Fold& fold) {
  std::set<double> tested = values_in(data, 0, fold.test());
  values_in(data, 0, fold.train()).merge(tested);
  return !tested.empty();
}

}  // namespace

RC_GTEST_PROP(FoldPlan, TrainsOnlyOnThePastAndTestsEachLaterRowOnce, (uint64_t seed, bool sticky)) {
  const Dataset data = random_panel(seed, 1200, *rc::gen::inRange(6U, 400U), sticky ? 1 : 0.3);
  const FoldPlan plan(data, {}, seed);
  RC_ASSERT(plan.shortfall().empty());
  RC_ASSERT((plan.scheme() == FoldScheme::kForwardEntitiesApart) == sticky);
  std::multiset<Row> tested;
  for (const Window window : {Window::kPooled, Window::kLatest}) {
    for (const Fold& fold : plan.folds(window)) {
      RC_ASSERT(*values_in(data, 1, fold.train()).rbegin() <
                *values_in(data, 1, fold.test()).begin());
      RC_ASSERT(shares_an_entity(data, fold) != sticky);
      tested.insert(fold.test().begin(), fold.test().end());
    }
  }
  for (Row row = 0; row < data.table.rows(); ++row) {
    RC_ASSERT(tested.count(row) == (plan.listed_fold_of(row) ? 1U : 0U));
  }
  for (const Fold& fold : plan.grouped_folds()) RC_ASSERT(!shares_an_entity(data, fold));
  for (const Fold& fold : plan.folds(Window::kInsideLatest))
    RC_ASSERT(!shares_an_entity(data, fold));
}

TEST(Audit, CertifiesALeakAndNamesItsColumn) {
  Progress progress;
  Report report{.kind = "audit"};
  audit_leakage(random_panel(0, 900, 6, 0), {.tier = Tier::kCertify}, progress, report);
  EXPECT_EQ(report.audit.value_or(Audit()).verdict, Verdict::kFailed);
  EXPECT_EQ(report.findings.at(0).columns.at(0), "leak");
}

}  // namespace assay
