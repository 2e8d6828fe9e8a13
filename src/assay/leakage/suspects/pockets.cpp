#include "assay/leakage/suspects/pockets.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/leakage/suspects/pocket_screen.h"
#include "assay/stats/calibration.h"
#include "assay/stats/chance.h"
#include "assay/stats/rounding.h"

namespace assay {

constexpr Rule kPurePocket{
    .code = "PURE_POCKET",
    .category = Category::kTargetLeakage,
    .severity = Severity::kHigh,
    .finds =
        "Rows picked by one column (empty, filled, one value, not the usual value, a tail, a word) "
        "whose labels all but agree, where the other columns predict many exceptions.",
    .why = "A cell that is written once the outcome is known settles its rows, however few.",
    .remedy = "Check when the column is filled in.",
};

namespace {

constexpr size_t kMostPocketColumns = 32;
constexpr const char* kSmallerPockets = "Smaller pure pockets";
constexpr double kFalsePocketsPerAudit = 0.01;

// A label that a pocket's rows may share.
struct Event {
  std::function<bool(Row)> holds;
  std::string what;  // "'survived' = '0'".
};

// An amount counts only through a value that many rows share, as zero is for a claim.
std::vector<Event> events_of(const Field& field) {
  const Column& column = field.data->table.column(field.data->target.column);
  const TargetLabels& target = *field.target;
  std::vector<Event> events;
  events.reserve(target.class_names.size());
  for (size_t code = 0; code < target.class_names.size(); ++code) {
    events.push_back(
        {[&target, code](Row row) { return target.labels.classes[row] == code; },
         fmt::format("{} = {}", quote(column.name()), quote(target.class_names[code]))});
  }
  if (field.data->target.merges_values) {
    events.front().what =
        fmt::format("{} other than {}", quote(column.name()), quote(target.class_names[1]));
  }
  if (!events.empty()) return events;
  const View view(column, *field.sample);
  const auto usual = std::ranges::max_element(view.sizes);
  if (50 * *usual < field.sample->size()) return events;
  const Row like = view.values.first_rows[static_cast<size_t>(usual - view.sizes.begin())];
  return {{[values = column.values(), like](Row row) { return values[row] == values[like]; },
           fmt::format("{} = {}", quote(column.name()), column.text(like))}};
}

struct Lead {
  const PocketSource* source;
  std::vector<Pocket> pockets;  // Those that no model has explained yet.
};

bool pick_the_same_rows(const Pocket& a, const Pocket& b) {
  std::vector<uint32_t> both;
  std::ranges::set_intersection(a.places, b.places, std::back_inserter(both));
  return 10 * both.size() >= 9 * (a.places.size() + b.places.size() - both.size());
}

// Each would explain the other's pocket, so they are left out together.
using Twins = std::vector<Lead>;

std::vector<Twins> group_twins(std::vector<Lead> leads) {
  std::vector<Twins> groups;
  for (Lead& lead : leads) {
    const auto twins = std::ranges::find_if(groups, [&](const Twins& group) {
      return pick_the_same_rows(group.front().pockets.front(), lead.pockets.front());
    });
    (twins == groups.end() ? groups.emplace_back() : *twins).push_back(std::move(lead));
  }
  return groups;
}

class PocketTrial {
 public:
  PocketTrial(Field& field, Event event)
      : field_(&field),
        event_(std::move(event)),
        labels_(label_sample()),
        dependence_(*field.sample, labels_) {}

  void run(std::span<const PocketSource> sources, size_t events, std::vector<Accusation>& found) {
    std::vector<Twins> groups = group_twins(screen(sources, events));
    // Leaving out more columns only raises what is expected. So a pocket that is explained with
    // many left out is done with, and only the rest are tried with fewer.
    std::vector<std::vector<Twins>> batches;
    if (!groups.empty()) batches.push_back(std::move(groups));
    while (!batches.empty()) {
      std::vector<Field::Views> omissions(batches.size());
      std::ranges::transform(batches, omissions.begin(), columns_of);
      const std::vector<Field::Fit> fits = field_->fit_without(labels_, omissions);
      std::vector<std::vector<Twins>> halves;
      for (size_t i = 0; i < batches.size(); ++i) {
        settle(std::move(batches[i]), calibrated_rates(fits[i].predictions, labels_.classes),
               halves, found);
      }
      batches = std::move(halves);
    }
  }

 private:
  Labels label_sample() const {
    std::vector<uint8_t> agrees(field_->sample->size());
    std::ranges::transform(field_->sample->rows(), agrees.begin(), event_.holds);
    return Labels::binary(std::move(agrees));
  }

  static Field::Views columns_of(const std::vector<Twins>& batch) {
    Field::Views columns;
    for (const Twins& twins : batch) {
      for (const Lead& lead : twins)
        std::ranges::copy(lead.source->parts, std::back_inserter(columns));
    }
    return columns;
  }

  std::vector<Lead> screen(std::span<const PocketSource> sources, size_t events) {
    std::vector<Pockets> screened(sources.size());
    parallel_for(sources.size(), [&](size_t i) {
      screened[i] = screen_pockets(*sources[i].view, *field_->sample, labels_.classes);
    });
    size_t tried = 0;
    std::vector<Lead> leads;
    for (size_t i = 0; i < sources.size(); ++i) {
      tried += screened[i].tried;
      if (!screened[i].pure.empty()) leads.push_back({&sources[i], std::move(screened[i].pure)});
    }
    surprise_needed_ = surprise_needed(tried * events, kFalsePocketsPerAudit);
    std::ranges::stable_sort(leads, std::greater(), [](const Lead& lead) {
      return lead.pockets.front().expected_by_rate;
    });
    if (leads.size() > kMostPocketColumns &&
        leads[kMostPocketColumns].pockets.front().expected_by_rate >= surprise_needed_ &&
        std::ranges::count(field_->not_checked, kSmallerPockets, &NotChecked::what) == 0) {
      field_->not_checked.push_back(
          {kSmallerPockets,
           fmt::format("Only the {} columns with the largest were tested.", kMostPocketColumns)});
    }
    leads.resize(std::min(leads.size(), kMostPocketColumns));
    return leads;
  }

  void settle(std::vector<Twins> batch, std::span<const double> rates,
              std::vector<std::vector<Twins>>& halves, std::vector<Accusation>& found) const {
    const bool alone = batch.size() == 1;
    for (Twins& twins : batch) {
      std::erase_if(twins, [&](Lead& lead) {
        std::erase_if(lead.pockets, [&](const Pocket& one) { return !is_unexpected(one, rates); });
        return lead.pockets.empty();
      });
    }
    std::erase_if(batch, [](const Twins& twins) { return twins.empty(); });
    if (batch.empty()) return;
    if (alone) {
      for (const Lead& lead : batch.front()) accuse_first_pocket(lead, rates, found);
      return;
    }
    const size_t parts = std::min<size_t>(batch.size(), 2);
    halves.resize(halves.size() + parts);
    for (size_t i = 0; i < batch.size(); ++i) {
      halves[halves.size() - 1 - i % parts].push_back(std::move(batch[i]));
    }
  }

  static double expected_exceptions(const Pocket& pocket, std::span<const double> rates,
                                    double odds_ratio = 1) {
    double expected = 0;
    for (const uint32_t place : pocket.places) {
      expected += (1 - rates[place]) / (1 - rates[place] + odds_ratio * rates[place]);
    }
    return expected;
  }

  bool is_unexpected(const Pocket& pocket, std::span<const double> rates) const {
    const double expected = expected_exceptions(pocket, rates);
    // A model that explains most of a large pocket still leaves a few, by its own roughness.
    const double fewest =
        std::clamp<double>(0.15 * pocket.expected_by_rate, kFewestExpectedExceptions, 50);
    if (expected < fewest ||
        static_cast<double>(pocket.exceptions) >
            exceptions_allowed(expected, pocket.places.size(), pocket.is_tail)) {
      return false;
    }
    const size_t rows = pocket.places.size();
    const double agreeing = 1 - expected / static_cast<double>(rows);
    return binomial_surprise(rows - pocket.exceptions, rows, agreeing) >=
           surprise_needed_ * dependence_.rows_per_draw(pocket.places);
  }

  // What turns odds learned from the sample into those of the table.
  double odds_ratio_of_table() const {
    const auto odds = [](size_t agreeing, size_t rows) {
      return static_cast<double>(agreeing) / static_cast<double>(rows - agreeing);
    };
    size_t agreeing = 0;
    for (Row row = 0; row < field_->data->table.rows(); ++row)
      agreeing += event_.holds(row) ? 1 : 0;
    return odds(agreeing, field_->data->table.rows()) /
           odds(labels_.class_sizes()[1], labels_.size());
  }

  // The sample may have thinned the exceptions, so the pocket must hold in the whole table too.
  void accuse_first_pocket(const Lead& lead, std::span<const double> rates,
                           std::vector<Accusation>& found) const {
    const double odds_ratio = odds_ratio_of_table();
    for (const Pocket& pocket : lead.pockets) {
      std::vector<double> inside(field_->data->table.rows());
      size_t rows = 0;
      size_t exceptions = 0;
      for (Row row = 0; row < inside.size(); ++row) {
        if (!pocket.holds(row)) continue;
        inside[row] = 1;
        ++rows;
        exceptions += event_.holds(row) ? 0 : 1;
      }
      const double expected = expected_exceptions(pocket, rates, odds_ratio) *
                              static_cast<double>(rows) / static_cast<double>(pocket.places.size());
      if (static_cast<double>(exceptions) > exceptions_allowed(expected, rows, pocket.is_tail))
        continue;
      found.push_back(describe(lead, pocket, rows, exceptions, expected));
      if (pocket.needs_deriving || lead.source->parts.size() > 1) {
        found.back().derived = Column(pocket.where, ColumnType::kBoolean, std::move(inside));
      }
      return;
    }
  }

  Accusation describe(const Lead& lead, const Pocket& pocket, size_t rows, size_t exceptions,
                      double expected) const {
    const auto whole = static_cast<size_t>(std::round(expected));
    return Field::accuse(
        kPurePocket, lead.source->parts,
        fmt::format("All {}{} where {} have {}; the other columns predict {} among them.",
                    exceptions == 0 ? "" : fmt::format("but {} of the ", with_commas(exceptions)),
                    count_of(rows, "row"), pocket.where, event_.what, count_of(whole, "exception")),
        {{"where", pocket.where},
         {"label", event_.what},
         {"rows", rows},
         {"exceptions", exceptions},
         {"expected_exceptions", round_to(expected, 10)}});
  }

  Field* field_;
  Event event_;
  Labels labels_;
  Sample::Dependence dependence_;
  double surprise_needed_ = 0;
};

}  // namespace

std::vector<Accusation> find_pockets(Field& field, std::span<const PocketSource> sources) {
  std::vector<Accusation> found;
  const std::vector<Event> events = events_of(field);
  std::vector<PocketSource> left(sources.begin(), sources.end());
  // The rarer class is usually the second, and its pockets say more.
  for (size_t i = events.size(); i-- > 0;) {
    PocketTrial(field, events[i]).run(left, events.size(), found);
    std::erase_if(left, [&](const PocketSource& source) {
      return std::ranges::any_of(found, [&](const Accusation& accusation) {
        return std::ranges::count(source.parts, accusation.columns.front(), &View::index) > 0;
      });
    });
  }
  return found;
}

}  // namespace assay
