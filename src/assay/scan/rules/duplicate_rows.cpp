#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/sort.h"
#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/split/twins.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kDuplicateRows{
    .code = "DUPLICATE_ROWS_ACROSS_SPLIT",
    .category = Category::kSplit,
    .severity = Severity::kCritical,
    .finds =
        "Test rows that equal a training row in every feature, ids aside, more often than chance "
        "gives. It is critical from 1% of the test rows, if they are too particular to be alike by "
        "nature.",
    .why =
        "The model is tested on answers that it has seen. Oversampling before the split does this.",
    .remedy = "Remove duplicates before splitting, and oversample only the training part.",
};

// Of each row, over every other compared column. Together they stand for the row.
using HalfHashes = std::array<std::vector<uint64_t>, 2>;

HalfHashes hash_halves(const Table& table, const SplitFacts& facts) {
  HalfHashes halves;
  parallel_for(2, [&](size_t half) {
    std::vector<uint64_t>& hashes = halves.at(half);
    hashes.assign(table.rows(), half);
    for (size_t i = half; i < facts.compared.size(); i += 2) {
      const Column& column = table.column(facts.compared[i]);
      for (size_t row = 0; row < hashes.size(); ++row) {
        hashes[row] = extend_hash(hashes[row], column.cell_key(row));
      }
    }
  });
  // The same features at another time are another observation.
  for (size_t row = 0; row < facts.periods.codes.size(); ++row) {
    halves[1][row] = extend_hash(halves[1][row], static_cast<uint64_t>(facts.periods.codes[row]));
  }
  return halves;
}

struct EqualRows {
  TwinCount count;
  std::vector<Row> distinct{};  // One for each set of equal rows.
  std::vector<Row> shared{};    // One for each such set that is in both parts.
};

EqualRows find_equal_rows(const HalfHashes& halves, const SplitFacts& facts, const PartPair& pair) {
  const auto hash_of = [&](Row row) { return extend_hash(halves[0][row], halves[1][row]); };
  // Each word is the leading bits of a hash above a place in the two parts, end to end.
  const size_t learned = pair.learned_rows.size();
  std::vector<uint64_t> words(learned + pair.held_out_rows.size());
  const uint64_t place_mask = std::bit_ceil(words.size()) - 1;
  const auto row_in = [&](uint64_t word) {
    const size_t place = word & place_mask;
    return place < learned ? pair.learned_rows[place] : pair.held_out_rows[place - learned];
  };
  for (size_t place = 0; place < words.size(); ++place) {
    words[place] = (hash_of(row_in(place)) & ~place_mask) | place;
  }
  sort_values(words);

  EqualRows equal{TwinCount(facts.labels)};
  equal.count.learned = learned;
  equal.count.held_out = pair.held_out_rows.size();
  for (size_t start = 0, end = 0; start < words.size(); start = end) {
    const Row first = row_in(words[start]);
    size_t in_learned = 0;
    while (end == start || (end < words.size() && (words[end] ^ words[start]) <= place_mask &&
                            hash_of(row_in(words[end])) == hash_of(first))) {
      in_learned += (words[end++] & place_mask) < learned ? 1 : 0;
    }
    equal.distinct.push_back(first);
    if (in_learned > 1) equal.count.learned_with_twin += in_learned;
    if (in_learned == 0 || in_learned == end - start) continue;
    equal.count.held_out_with_twin += end - start - in_learned;
    equal.count.compare_labels(first, row_in(words[end - 1]));
    equal.shared.push_back(first);
  }
  return equal;
}

// Whether independent columns would give far fewer twins.
bool is_beyond_independence(const Scan& scan, const PartPair& pair, double share) {
  const std::vector<Row> sample = sample_of(pair.learned_rows, 2000, scan.settings.seed);
  auto expected = static_cast<double>(pair.learned_rows.size());
  for (const size_t index : scan.split.compared) {
    const Column& column = all_rows(scan.data).column(index);
    std::vector<uint64_t> keys(sample.size());
    std::ranges::transform(sample, keys.begin(), [&](Row row) { return column.cell_key(row); });
    expected *= collision_rate(std::move(keys));
    if (expected <= share / 10) return true;
  }
  return false;
}

// Rows that are equal by nature have many neighbours that differ in a few columns. A copied row is
// told from all others by half of its columns, however those depend on each other.
bool are_particular(const HalfHashes& halves, const EqualRows& equal) {
  std::vector<bool> particular(equal.shared.size());
  for (const std::vector<uint64_t>& half : halves) {
    std::vector<uint64_t> hashes(equal.distinct.size());
    std::ranges::transform(equal.distinct, hashes.begin(), [&](Row row) { return half[row]; });
    sort_values(hashes);
    for (size_t i = 0; i < particular.size(); ++i) {
      if (std::ranges::equal_range(hashes, half[equal.shared[i]]).size() == 1) particular[i] = true;
    }
  }
  return 5 * static_cast<size_t>(std::ranges::count(particular, true)) >= 4 * particular.size();
}

std::optional<Severity> judge_equal_rows(const Scan& scan, const HalfHashes& halves,
                                         const PartPair& pair, const EqualRows& equal) {
  const TwinCount& count = equal.count;
  const bool excess = count.exceeds_learned_part();
  if (equal.shared.empty() || (!excess && !count.labels_were_copied())) return std::nullopt;
  const bool improbable = is_beyond_independence(scan, pair, count.share());
  if (!excess && !improbable) return std::nullopt;
  // Distinct rows are counted, so that one common row, such as all zeros, is not material.
  const bool material = equal.shared.size() >= 3 && 100 * equal.shared.size() >= count.held_out;
  const bool particular = are_particular(halves, equal);
  if (!material) {
    if (excess) return Severity::kMedium;
    return particular ? std::optional(Severity::kLow) : std::nullopt;
  }
  const bool proved = particular || (excess && improbable);
  return proved ? Severity::kCritical : Severity::kHigh;
}

void check_duplicate_rows(const Scan& scan, ScanResult& result) {
  if (scan.split.pairs.empty()) return;
  if (scan.split.compared.empty()) {
    result.not_checked.push_back(
        {"Rows repeated across the split", "The parts have no feature to compare."});
    return;
  }
  const HalfHashes halves = hash_halves(all_rows(scan.data), scan.split);
  for (const PartPair& pair : scan.split.pairs) {
    const EqualRows equal = find_equal_rows(halves, scan.split, pair);
    const auto severity = judge_equal_rows(scan, halves, pair, equal);
    if (!severity) continue;
    const size_t rows = equal.count.held_out_with_twin;
    result.findings.push_back(
        {.rule = &kDuplicateRows,
         .severity = pair.capped(*severity),
         .basis = severity == Severity::kCritical ? Basis::kProved : Basis::kMeasured,
         .message = fmt::format("The {} part shares {} ({} of it) with the {} part.",
                                name_of(pair.held_out), count_of(rows, "row"),
                                percent(rows, equal.count.held_out), name_of(pair.learned)),
         .evidence = pair.with_parts(equal.count.evidence())});
  }
}

}  // namespace

const Check kDuplicateRowsCheck{&kDuplicateRows, check_duplicate_rows};

}  // namespace assay
