#include "assay/leakage/copies.h"

#include <algorithm>

#include "assay/base/parallel.h"
#include "assay/base/random.h"
#include "assay/base/sort.h"

namespace assay {
namespace {

constexpr double kMaterialCopies = 0.02;
constexpr size_t kPairsTried = 2'000;

size_t count_repeats(std::vector<uint64_t> hashes) {
  sort_values(hashes);
  return std::ranges::unique(hashes).size();
}

// A row number or an id that was given out after the copying.
bool names_each_row(const Column& column) {
  if (column.is_text()) return column.levels().size() == column.size();
  if (column.type() != ColumnType::kInteger) return false;
  const auto [least, greatest] = std::ranges::minmax(column.values());
  const auto rows = static_cast<double>(column.size());
  if (greatest - least + 1 < rows || greatest - least > 3 * rows) return false;
  return distinct_values(column).count() == column.size();
}

// That two random rows agree, were the columns independent.
double chance_of_a_copy(std::span<const Column> columns, size_t rows) {
  Random random(0, "copies");
  double chance = 1;
  for (const Column& column : columns) {
    size_t alike = 1;
    for (size_t pair = 0; pair < kPairsTried; ++pair) {
      const Row first = random.below(static_cast<uint32_t>(rows));
      alike += column.same_cell(first, random.below(static_cast<uint32_t>(rows))) ? 1 : 0;
    }
    chance *= static_cast<double>(alike) / (kPairsTried + 1);
  }
  return chance;
}

}  // namespace

std::optional<Entities> find_copies(const Dataset& data) {
  constexpr size_t kChunk = 1 << 14;
  const size_t rows = data.table.rows();
  std::vector<Column> columns;
  for (const size_t index : data.features) {
    if (!names_each_row(data.table.column(index))) columns.push_back(data.table.column(index));
  }
  if (chance_of_a_copy(columns, rows) * static_cast<double>(rows) > kMaterialCopies / 10) return {};

  std::vector<uint64_t> hashes(rows);
  const auto mix_in = [&](std::span<const Column> more) {
    parallel_for((rows + kChunk - 1) / kChunk, [&](size_t chunk) {
      for (const Column& column : more) {
        for (size_t row = chunk * kChunk; row < std::min(rows, (chunk + 1) * kChunk); ++row) {
          hashes[row] = mix_bits(hashes[row] + 1 + column.cell_key(row));
        }
      }
    });
    return count_repeats(hashes);
  };
  const size_t alike = mix_in(columns);
  const size_t copies = mix_in({&data.table.column(data.target.column), 1});
  // Rows that are alike by nature often differ in their label.
  if (static_cast<double>(copies) < kMaterialCopies * static_cast<double>(rows) ||
      50 * copies < 49 * alike)
    return {};

  std::vector<double> keys(rows);
  std::ranges::transform(hashes, keys.begin(),
                         [](uint64_t hash) { return static_cast<double>(hash >> 11); });
  const Distinct groups = distinct_values(Column("", ColumnType::kReal, std::move(keys)));
  return Entities{.ids = {groups.codes.begin(), groups.codes.end()}, .count = groups.count()};
}

}  // namespace assay
