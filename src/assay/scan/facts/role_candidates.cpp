#include "assay/scan/facts/role_candidates.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "assay/base/parallel.h"
#include "assay/base/random.h"
#include "assay/scan/wording.h"
#include "assay/stats/chance.h"
#include "assay/stats/row_groups.h"
#include "assay/table/time_axis.h"

namespace assay {
namespace {

constexpr std::string_view kEntityWords =
    "customer,client,user,patient,subject,person,individual,member,employee,student,household,"
    "account,borrower,player,participant,respondent,firm,company,store,shop,merchant,seller,"
    "country,school,hospital,site,device,machine,engine,vehicle,sensor,station,ticker,symbol,sku,"
    "entity";
constexpr std::string_view kIdWords = "id,uuid,guid,uid,key,nbr,nr,idcode,pid";
constexpr std::string_view kStepWords = "period,wave,visit,round,step,cycle,time,timestamp,date,t";
constexpr std::string_view kCalendarWords = "year,yr,quarter,month,week,day,yyyymm,yearmonth";
constexpr std::string_view kNotTimeWords = "birth,born,dob,built,per,of,since,to,until,expiry";

struct SampledPair {
  Row first;
  Row second;
};

// Pairs of sampled rows that share a value of a column, each with a pair that does not quite: its
// second row has the next value. Whatever is merely smooth in the column agrees in both.
struct ValuePairs {
  std::vector<SampledPair> same{};
  std::vector<SampledPair> next{};
  std::vector<size_t> ends{};  // Of each value's pairs.
  size_t commonest = 0;        // Its rows in the sample.
};

// In random order, and large enough that values which recur a few times meet in it.
std::vector<Row> draw_role_sample(size_t rows, uint64_t seed) {
  const size_t wanted = std::max<size_t>(4000, rows / 64);
  Random random(seed, "role sample");
  std::vector<Row> sample;
  for (Row row = 0; row < rows; ++row) {
    if (random.below(static_cast<uint32_t>(rows)) < wanted) sample.push_back(row);
  }
  random.shuffle(std::span(sample));
  return sample;
}

double code_or_value(const Column& column, Row row) {
  return column.is_text() ? column.codes()[row] : column.values()[row];
}

ValuePairs pair_rows_by_value(const Column& column, std::span<const Row> sample) {
  constexpr size_t kMostPairsAValue = 8;
  std::vector<Row> filled;
  std::vector<double> cells;
  for (const Row row : sample) {
    if (column.is_missing(row)) continue;
    filled.push_back(row);
    cells.push_back(code_or_value(column, row));
  }
  const Distinct distinct = distinct_values(Column("", ColumnType::kReal, std::move(cells)));
  RowGroups by_value = group_rows(distinct.codes, distinct.count());
  for (Row& row : by_value.rows) row = filled[row];
  ValuePairs pairs;
  for (size_t value = 0; value < by_value.count(); ++value) {
    const std::span<const Row> own = by_value.of(value);
    pairs.commonest = std::max(pairs.commonest, own.size());
    if (by_value.count() == 1) break;
    const std::span<const Row> other =
        by_value.of(value + 1 < by_value.count() ? value + 1 : value - 1);
    const size_t count = std::min(own.size() - 1, kMostPairsAValue);
    for (size_t i = 0; i < count; ++i) {
      pairs.same.push_back({own[i], own[i + 1]});
      pairs.next.push_back({own[i], other[i % other.size()]});
    }
    if (count > 0) pairs.ends.push_back(pairs.same.size());
  }
  return pairs;
}

struct PairComparison {
  size_t compared = 0;
  size_t equal = 0;
  size_t rising = 0;  // With the table's order.
};

// On a few hundred of the pairs. It stops early after `most_unequal`.
PairComparison tally_pairs(const Column& column, std::span<const SampledPair> pairs,
                           size_t most_unequal = SIZE_MAX) {
  constexpr size_t kEnoughPairs = 200;
  PairComparison tally;
  for (size_t i = 0; i < pairs.size() && tally.compared - tally.equal <= most_unequal;
       i += pairs.size() / kEnoughPairs + 1) {
    const auto [first, second] = std::minmax(pairs[i].first, pairs[i].second);
    if (column.is_missing(first) || column.is_missing(second)) continue;
    ++tally.compared;
    tally.equal += code_or_value(column, first) == code_or_value(column, second) ? 1 : 0;
    tally.rising += code_or_value(column, first) < code_or_value(column, second) ? 1 : 0;
  }
  return tally;
}

bool is_constant_within(const Column& column, const ValuePairs& pairs) {
  constexpr size_t kMostSlips = 2;
  const PairComparison same = tally_pairs(column, pairs.same, kMostSlips);
  if (same.compared - same.equal > kMostSlips) return false;
  const PairComparison next = tally_pairs(column, pairs.next);
  return binomial_surprise(same.equal, same.compared,
                           share_of(next.equal + 1, next.compared + 1)) >= surprise_needed(1, 1e-4);
}

// Whether each value's rows lie together, in a table that is not simply sorted by an amount.
bool lies_in_blocks(const Column& column, const ValuePairs& pairs) {
  const auto together = std::ranges::count_if(pairs.same, [&](const SampledPair& pair) {
    const Row middle = std::midpoint(pair.first, pair.second);
    return code_or_value(column, middle) == code_or_value(column, pair.first);
  });
  return 20 * static_cast<size_t>(together) >= 19 * pairs.same.size();
}

double measure_clustering(const Scan& scan, const ValuePairs& pairs) {
  constexpr double kScoreOfClustering = 4.5;
  const std::span<const int32_t> outcomes = scan.probe.outcomes().codes;
  const auto distance = [&](const SampledPair& pair) {
    const double apart = outcomes[pair.first] - outcomes[pair.second];
    if (scan.data.target.kind == TargetKind::kNumeric) return apart * apart;
    return apart == 0 ? 0.0 : 1.0;
  };
  double between = 0;
  double gained = 0;
  double squares = 0;
  size_t i = 0;
  for (const size_t end : pairs.ends) {
    double gain = 0;
    for (; i < end; ++i) {
      between += distance(pairs.next[i]);
      gain += distance(pairs.next[i]) - distance(pairs.same[i]);
    }
    gained += gain;
    squares += gain * gain;
  }
  // Neighbouring values share rows, which the variance of independent gains leaves out.
  const double variance =
      1.5 * (squares - gained * gained / static_cast<double>(pairs.ends.size()));
  return gained > kScoreOfClustering * std::sqrt(std::max(variance, 0.0)) ? gained / between : 0;
}

bool holds_compact_dates(const Feature& feature) {
  const ColumnFacts& facts = feature.facts;
  return feature.column->type() == ColumnType::kInteger && facts.least >= 1900'01 &&
         facts.greatest <= 2100'12'31 && (facts.least >= 1900'01'01 || facts.greatest <= 2100'12) &&
         as_time_axis(*feature.column).type() == ColumnType::kTime;
}

int points_for_entity_name(const Feature& feature) {
  const NameWords& name = feature.facts.name;
  const bool id = name.ends_with(kIdWords) || name.has("id") ||
                  (name.has(kEntityWords) && name.ends_with("no,num,number,code,name"));
  if (id) return name.has(kEntityWords) ? 5 : 3;
  return name.ends_with(kEntityWords) && !name.has("per,of,n,num,count") ? 2 : 0;
}

bool may_name_entities(const Feature& feature) {
  constexpr uint32_t kFewestValues = 10;
  const ColumnFacts& facts = feature.facts;
  if (!facts.varies || feature.forbidden || facts.filled < facts.missing) return false;
  if (feature.column->is_text()) return feature.column->levels().size() >= kFewestValues;
  return feature.column->type() == ColumnType::kInteger &&
         facts.greatest - facts.least + 1 >= kFewestValues &&
         !facts.name.ends_with(kCalendarWords) && !facts.name.ends_with(kStepWords) &&
         !holds_compact_dates(feature);
}

EntityCandidate weigh_entity(const Scan& scan, size_t place, const ValuePairs& pairs) {
  constexpr size_t kNeighboursCompared = 40;
  const Feature& feature = scan.features[place];
  const int by_name = points_for_entity_name(feature);
  if (pairs.ends.size() < (by_name > 0 ? 8 : 20)) return {};
  const size_t first = place - std::min(place, kNeighboursCompared);
  const size_t last = std::min(scan.features.size(), place + kNeighboursCompared + 1);
  int constant = 0;
  int varying = 0;
  for (size_t other = first; other < last; ++other) {
    if (other == place || !scan.features[other].facts.varies) continue;
    ++(is_constant_within(*scan.features[other].column, pairs) ? constant : varying);
  }
  // If nothing varies within a value, its rows are duplicates.
  const int by_columns = varying > 0 ? std::min(constant, 3) : 0;
  const int by_order = lies_in_blocks(*feature.column, pairs) ? 1 : 0;
  const bool codes = feature.column->is_text();
  const double clustering = measure_clustering(scan, pairs);
  const int points = by_name + by_columns + by_order + (codes && clustering > 0 ? 1 : 0);
  if (points < 2) return {};
  const size_t values = count_distinct(*feature.column, feature.facts);
  if (10 * values > 9 * feature.facts.filled) return {};
  return {&feature, points, values, clustering};
}

std::vector<EntityCandidate> find_entities(const Scan& scan, std::span<const Row> sample) {
  std::vector<EntityCandidate> found(scan.features.size());
  parallel_for(found.size(), [&](size_t place) {
    if (!may_name_entities(scan.features[place])) return;
    const ValuePairs pairs = pair_rows_by_value(*scan.features[place].column, sample);
    if (2 * pairs.commonest <= sample.size()) found[place] = weigh_entity(scan, place, pairs);
  });
  std::erase_if(found, [](const EntityCandidate& candidate) { return candidate.points == 0; });
  std::ranges::stable_sort(found, std::greater(), [](const EntityCandidate& candidate) {
    return std::pair(candidate.points, candidate.values);
  });
  return found;
}

// What a time does within an entity: it never repeats, though it does between entities, or it
// rises.
int points_within_entity(const Feature& feature, const ValuePairs& pairs) {
  constexpr size_t kFewestPairs = 20;
  const PairComparison same = tally_pairs(*feature.column, pairs.same);
  if (same.compared < kFewestPairs) return 0;
  if (2 * same.equal > same.compared) return -4;
  if (50 * same.equal > same.compared) return 0;
  const bool row_counter =
      feature.facts.identifier &&
      feature.facts.greatest - feature.facts.least < 2 * static_cast<double>(feature.facts.filled);
  if (20 * same.rising >= 19 * same.compared) return row_counter ? 0 : 3;
  const PairComparison next = tally_pairs(*feature.column, pairs.next);
  return same.equal == 0 && next.equal >= 10 ? 3 : 0;
}

int points_for_time(const Feature& feature, const std::optional<ValuePairs>& entity) {
  const ColumnFacts& facts = feature.facts;
  const ColumnType type = feature.column->type();
  if (!facts.varies || feature.forbidden || facts.filled < 4 * facts.missing ||
      type == ColumnType::kText || type == ColumnType::kBoolean || facts.name.has(kNotTimeWords)) {
    return 0;
  }
  const bool calendar_word = facts.name.ends_with(kCalendarWords);
  const bool step_word = facts.name.ends_with(kStepWords);
  const bool one_word = facts.name.words().size() == 1;
  const bool years = type == ColumnType::kInteger && facts.least >= 1900 && facts.greatest <= 2100;
  int points = 0;
  if (type == ColumnType::kTime || holds_compact_dates(feature)) {
    points = 4 + (calendar_word || step_word ? 1 : 0);
  } else if (years) {
    points = facts.name.has("year,yr") || step_word ? 4 : 3;
  } else if (calendar_word || step_word) {
    // The day of a month, or the month of a year, comes round again.
    points = one_word && (step_word || facts.greatest > 53 || facts.name.has("year")) ? 3 : 1;
  } else if (type != ColumnType::kInteger) {
    return 0;
  }
  return points + (entity ? points_within_entity(feature, *entity) : 0);
}

std::vector<const Feature*> find_times(const Scan& scan, const Column* entity,
                                       std::span<const Row> sample) {
  constexpr int kPointsOfATime = 3;
  std::optional<ValuePairs> pairs;
  if (entity) pairs = pair_rows_by_value(*entity, sample);
  std::vector<const Feature*> best;
  int most = kPointsOfATime;
  for (const Feature& feature : scan.features) {
    const int points = feature.column == entity ? 0 : points_for_time(feature, pairs);
    if (points > most) best.clear();
    if (points >= most) best.push_back(&feature);
    most = std::max(most, points);
  }
  return best;
}

}  // namespace

RoleCandidates find_role_candidates(const Scan& scan) {
  const Dataset& data = scan.data;
  if (data.entities && data.periods) return {};
  const std::vector<Row> sample = draw_role_sample(data.table.rows(), scan.settings.seed);
  RoleCandidates found;
  const Column* entity = nullptr;
  if (data.entities) {
    entity = &data.table.column(data.entities->column);
  } else {
    found.entities = find_entities(scan, sample);
    // A weak guess at the entity must not rule a date out.
    if (!found.entities.empty() && found.entities.front().points >= 3) {
      entity = found.entities.front().feature->column;
    }
  }
  if (!data.periods) found.times = find_times(scan, entity, sample);
  return found;
}

}  // namespace assay
