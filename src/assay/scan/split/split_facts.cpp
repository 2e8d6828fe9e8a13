#include "assay/scan/split/split_facts.h"

#include <algorithm>
#include <array>
#include <limits>

#include "assay/base/name_words.h"
#include "assay/base/random.h"
#include "assay/base/text.h"
#include "assay/stats/association.h"
#include "assay/table/time_axis.h"

namespace assay {
namespace {

constexpr double kSurpriseOfAnOrder = 9;

std::vector<Row> rows_in(const Split& split, Part part) {
  std::vector<Row> rows;
  for (Row row = 0; row < split.parts.size(); ++row) {
    if (split.parts[row] == part) rows.push_back(row);
  }
  return rows;
}

// Rows that share a placeholder are not one entity.
Distinct named_entities(const Column& column) {
  constexpr std::array kPlaceholders = {"unknown", "none", "missing", "anonymous",
                                        "guest",   "-",    "-1"};
  Distinct entities = distinct_values(column);
  const auto is_placeholder = [&](size_t code) {
    // Of numbers only the lowest can be -1 as a mark.
    if (!column.is_text()) return code == 0 && column.values()[entities.first_rows[0]] == -1;
    return std::ranges::count(kPlaceholders, lower_ascii(column.levels()[code])) > 0;
  };
  std::vector<bool> unnamed(entities.count());
  for (size_t code = 0; code < unnamed.size(); ++code) unnamed[code] = is_placeholder(code);
  std::ranges::replace_if(
      entities.codes, [&](int32_t code) { return code >= 0 && unnamed[code]; },
      Column::kMissingCode);
  return entities;
}

// Returns how many entities the learned part has.
size_t compare_entities(const Distinct& entities, PartPair& pair) {
  const std::vector<size_t> learned = count_by_code(entities, pair.learned_rows);
  const std::vector<size_t> held_out = count_by_code(entities, pair.held_out_rows);
  for (size_t entity = 0; entity < learned.size(); ++entity) {
    if (held_out[entity] == 0) continue;
    ++pair.held_out_entities;
    if (learned[entity] == 0) continue;
    ++pair.shared_entities;
    pair.rows_of_shared_entities += held_out[entity];
  }
  return learned.size() - static_cast<size_t>(std::ranges::count(learned, 0));
}

bool is_ordered_within_entities(const SplitFacts& facts, const PartPair& pair) {
  constexpr size_t kFewestOrderedEntities = 8;
  if (pair.shared_entities < kFewestOrderedEntities ||
      2 * pair.shared_entities < pair.held_out_entities) {
    return false;
  }
  std::vector<int32_t> last_learned(facts.entities.count(), -1);
  for (const Row row : pair.learned_rows) {
    const int32_t entity = facts.entities.codes[row];
    if (entity >= 0)
      last_learned[entity] = std::max(last_learned[entity], facts.periods.codes[row]);
  }
  size_t later = 0;
  for (const Row row : pair.held_out_rows) {
    const int32_t entity = facts.entities.codes[row];
    if (entity < 0 || last_learned[entity] < 0 || facts.periods.codes[row] < 0) continue;
    if (facts.periods.codes[row] < last_learned[entity]) return false;
    later += facts.periods.codes[row] > last_learned[entity] ? 1 : 0;
  }
  return 2 * later > pair.rows_of_shared_entities;
}

struct TimedRows {
  size_t learned = 0;
  size_t held_out = 0;
};

TimedRows compare_times(const Distinct& periods, PartPair& pair) {
  const std::vector<size_t> learned = count_by_code(periods, pair.learned_rows);
  const std::vector<size_t> held_out = count_by_code(periods, pair.held_out_rows);
  TimedRows seen;
  size_t twice_in_order = 0;
  pair.late_rows = pair.early_rows = 0;
  for (size_t period = 0; period < learned.size(); ++period) {
    twice_in_order += held_out[period] * (2 * seen.learned + learned[period]);
    if (seen.held_out > 0) pair.late_rows += learned[period];
    if (learned[period] > 0) pair.early_rows = seen.held_out;
    seen.learned += learned[period];
    seen.held_out += held_out[period];
  }
  const size_t pairs = seen.learned * seen.held_out;
  pair.share_in_order =
      pairs == 0 ? 0.5 : static_cast<double>(twice_in_order) / static_cast<double>(2 * pairs);
  return seen;
}

SplitOrder order_of(const SplitFacts& facts, PartPair& pair, size_t learned_entities) {
  TimedRows units = compare_times(facts.periods, pair);
  if (pair.late_rows == 0) {
    return pair.share_in_order > 0.5 ? SplitOrder::kChronological : SplitOrder::kUnknown;
  }
  if (is_ordered_within_entities(facts, pair)) return SplitOrder::kChronologicalByEntity;
  // A split by entity can line up with time by luck, or because ids are given out in order.
  const bool by_entity = pair.shared_entities == 0 && pair.held_out_entities > 0 &&
                         pair.held_out_entities < units.held_out;
  if (by_entity) units = {std::max<size_t>(learned_entities, 1), pair.held_out_entities};
  const double lean = std::max(pair.share_in_order, 1 - pair.share_in_order);
  if (lean < (by_entity ? 0.9 : 0.8) ||
      auc_surprise(lean, units.learned, units.held_out) < kSurpriseOfAnOrder) {
    return SplitOrder::kRandom;
  }
  return pair.share_in_order > 0.5 ? SplitOrder::kBroken : SplitOrder::kReversed;
}

// With no time column named, a date that divides the parts still shows what the split is.
void look_for_dividing_date(const Table& table, std::span<const size_t> columns, PartPair& pair) {
  for (const size_t index : columns) {
    const Column& column = table.column(index);
    const bool named =
        NameWords(column.name()).has("date,time,timestamp,year,month,week,day,period,quarter,wave");
    if (column.is_text() || (column.type() != ColumnType::kTime && !named)) continue;
    const Distinct dates = distinct_values(column);
    const TimedRows timed = compare_times(dates, pair);
    if (pair.late_rows == 0 && pair.share_in_order > 0.9 &&
        2 * timed.held_out > pair.held_out_rows.size() &&
        2 * timed.learned > pair.learned_rows.size()) {
      pair.order = SplitOrder::kChronological;
      pair.time = column.name();
      pair.time_may_be_a_stamp = dates.count() <= 3;
      if (!pair.time_may_be_a_stamp) return;
    }
  }
}

Distinct labels_of(const Dataset& data, const Column& target) {
  Distinct values = distinct_values(target);
  if (!data.target.merges_values) return values;
  std::vector<double> positive(values.count());
  std::ranges::transform(values.first_rows, positive.begin(),
                         [&](Row row) { return target.text(row) == data.target.class_names[1]; });
  std::vector<double> classes(target.size());
  std::ranges::transform(values.codes, classes.begin(), [&](int32_t code) {
    return code < 0 ? std::numeric_limits<double>::quiet_NaN() : positive[code];
  });
  return distinct_values(Column("", ColumnType::kBoolean, std::move(classes)));
}

}  // namespace

Evidence PartPair::with_parts(Evidence evidence) const {
  evidence.emplace_back("parts",
                        std::vector{std::string(name_of(learned)), std::string(name_of(held_out))});
  return evidence;
}

SplitFacts describe_split(const Dataset& data, const Split& split, std::vector<size_t> compared) {
  std::erase_if(compared, [&](size_t column) {
    return std::ranges::binary_search(split.not_in_test, column) ||
           std::ranges::binary_search(split.retyped, column);
  });
  SplitFacts facts{.compared = std::move(compared),
                   .labels = labels_of(data, split.table.column(data.target.column))};
  if (data.entities) facts.entities = named_entities(split.table.column(data.entities->column));
  if (data.periods) {
    facts.periods = distinct_values(as_time_axis(split.table.column(data.periods->column)));
  }
  constexpr std::array kPairs = {std::pair(Part::kTrain, Part::kTest),
                                 std::pair(Part::kTrain, Part::kValidation),
                                 std::pair(Part::kValidation, Part::kTest)};
  for (const auto& [learned, held_out] : kPairs) {
    PartPair pair{learned, held_out, rows_in(split, learned), rows_in(split, held_out)};
    if (pair.learned_rows.empty() || pair.held_out_rows.empty()) continue;
    const size_t learned_entities = data.entities ? compare_entities(facts.entities, pair) : 0;
    if (data.periods) {
      pair.time = data.periods->axis.name();
      pair.order = order_of(facts, pair, learned_entities);
    } else {
      look_for_dividing_date(split.table, facts.compared, pair);
    }
    facts.pairs.push_back(std::move(pair));
  }
  return facts;
}

std::vector<size_t> count_by_code(const Distinct& values, std::span<const Row> rows) {
  std::vector<size_t> counts(values.count());
  for (const Row row : rows) {
    if (values.codes[row] >= 0) ++counts[values.codes[row]];
  }
  return counts;
}

std::vector<Row> sample_of(std::span<const Row> rows, size_t most, uint64_t seed) {
  Random random(seed, "split sample", most);
  std::vector<Row> sample;
  for (size_t i = 0; i < rows.size() && sample.size() < most; ++i) {
    if (random.below(static_cast<uint32_t>(rows.size() - i)) < most - sample.size()) {
      sample.push_back(rows[i]);
    }
  }
  return sample;
}

}  // namespace assay
