#include "assay/scan/scan.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "assay/base/random.h"
#include "assay/contract/bind.h"

namespace assay {
namespace {

template <class Cell>
Column column_from(std::string name, size_t rows, Cell cell) {
  std::vector<double> values(rows);
  for (size_t row = 0; row < rows; ++row) values[row] = static_cast<double>(cell(row));
  return number_column(std::move(name), std::move(values));
}

const Finding* finding_with(const ScanResult& result, std::string_view code) {
  const auto found =
      std::ranges::find(result.findings, code, [](const Finding& one) { return one.rule->code; });
  return found == result.findings.end() ? nullptr : &*found;
}

Contract target_y() { return {.target = Declared{"y", "test"}}; }

TEST(Scan, OneExceptionBeyondTheSampleSpoilsTheProof) {
  constexpr size_t kRows = 40'000;
  const Column y = column_from("y", kRows, [](size_t row) { return mix_bits(row) % 2; });
  const Column almost = column_from("almost", kRows, [&](size_t row) {
    return row + 1 == kRows ? 1 - y.values()[row] : y.values()[row];
  });
  const Column other =
      column_from("other", kRows, [&](size_t row) { return 7 - 4 * y.values()[row]; });
  const ScanResult result = scan_dataset(bind_contract(Table({y, almost, other}), target_y()));
  ASSERT_EQ(result.findings.size(), 2);
  EXPECT_EQ(finding_with(result, "TARGET_COPY")->columns.at(0), "other");
  EXPECT_EQ(finding_with(result, "NEAR_PERFECT_ASSOCIATION")->columns.at(0), "almost");
}

TEST(Scan, TheSampleKeepsARareClass) {
  constexpr size_t kRows = 200'000;
  const Column y = column_from("y", kRows, [](size_t row) { return row % 30'000 == 20'000; });
  const Column leak = column_from("x", kRows, [&](size_t row) {
    return y.values()[row] * 1e4 + static_cast<double>(mix_bits(row) % 1000);
  });
  EXPECT_TRUE(finding_with(scan_dataset(bind_contract(Table({y, leak}), target_y())),
                           "NEAR_PERFECT_ASSOCIATION"));
}

RC_GTEST_PROP(Scan, CountsCopiedRowsAsASetDoes, (uint64_t seed)) {
  Random random(seed, "copies");
  // Each row is made from its number, so equal numbers are equal rows.
  const auto table_of = [](const std::vector<uint64_t>& numbers) {
    std::vector<Column> columns;
    for (const uint64_t salt : {1, 2, 3}) {
      columns.push_back(column_from("x" + std::to_string(salt), numbers.size(), [&](size_t row) {
        return mix_bits(numbers[row] * 4 + salt) % 100'000;
      }));
    }
    columns.push_back(
        column_from("y", numbers.size(), [&](size_t row) { return numbers[row] % 2; }));
    return Table(columns);
  };
  std::vector<uint64_t> train(120);
  std::vector<uint64_t> test(60);
  for (uint64_t& number : train) number = random.below(200);
  for (uint64_t& number : test) number = random.below(200);
  const std::set<uint64_t> seen(train.begin(), train.end());
  const auto copies = static_cast<size_t>(
      std::ranges::count_if(test, [&](uint64_t number) { return seen.contains(number); }));
  RC_PRE(copies >= 20U);
  const ScanResult result =
      scan_dataset(bind_contract(table_of(train), target_y(), table_of(test)));
  const Finding* finding = finding_with(result, "DUPLICATE_ROWS_ACROSS_SPLIT");
  RC_ASSERT(finding != nullptr);
  RC_ASSERT(std::get<size_t>(finding->evidence.front().second) == copies);
}

// Mostly for the sanitizers: every rule meets empty, constant, infinite and one-row input.
RC_GTEST_PROP(Scan, NeverProvesALeakInATinyRandomTable, (uint64_t seed)) {
  Random random(seed, "tiny");
  const auto table_of = [&](size_t rows) {
    const std::vector<double> cells = {0, NAN, 1, INFINITY, 2.5, -1e308, 4e15};
    std::vector<Column> columns;
    for (const char* name : {"a", "b_id", "phone", "final", "e", "f"}) {
      const uint32_t first = random.below(2);
      const uint32_t kinds = 1 + random.below(6);
      columns.push_back(
          column_from(name, rows, [&](size_t) { return cells[first + random.below(kinds)]; }));
    }
    for (const char* name : {"y", "entity", "time"}) {
      const uint32_t kinds = 1 + random.below(12);
      const double step = random.below(2) == 0 ? 1 : 0.5;
      columns.push_back(
          column_from(name, rows, [&](size_t) { return step * random.below(kinds); }));
    }
    return Table(columns);
  };
  Contract contract = target_y();
  contract.entity = Declared{"entity", "test"};
  contract.time = Declared{"time", "test"};
  const Table train = table_of(1 + random.below(9));
  const ScanResult result =
      scan_dataset(bind_contract(train, contract, table_of(1 + random.below(4))));
  for (const Finding& finding : result.findings) {
    RC_ASSERT(finding.severity != Severity::kCritical ||
              finding.rule->category == Category::kSplit);
  }
}

}  // namespace
}  // namespace assay
