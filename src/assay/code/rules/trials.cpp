#include "assay/code/rules/trials.h"

#include <algorithm>
#include <ranges>

namespace assay::code {
namespace {

std::optional<TargetTrace> target_in(const Flow& flow, const Marks& targets) {
  const Marks shared = flow.marks.shared_with(targets);
  if (shared.empty()) return std::nullopt;
  for (const Held& held : flow.marks) {
    const Mark& made = *held.mark;
    if (made.kind != Mark::Kind::kColumn || !made.inputs || targets.has(&made)) continue;
    const bool rewrites_target =
        std::ranges::any_of(targets, [&](const Held& one) { return one.mark->name == made.name; });
    if (!rewrites_target && !made.inputs->rest.marks.shared_with(targets).empty()) {
      return {{targets.last(), shared.last(), &made}};
    }
  }
  return {{targets.last(), shared.last(), nullptr}};
}

}  // namespace

TriedOn tried_on(const Trace& trace, const Trial& trial) {
  const Rows fitted = trace.fits[trial.fit].rows;
  switch (relate(fitted, trial.features.rows)) {
    case Relation::kOverlap:
      return TriedOn::kTrainingRows;
    case Relation::kDisjoint:
      return TriedOn::kHeldOutRows;
    default:
      const bool is_apart =
          is_held_out(trial.features.called) ||
          std::ranges::any_of(sides_apart(trial.features.rows, fitted), &Side::is_followed);
      return is_apart ? TriedOn::kHeldOutRows : TriedOn::kUnknownRows;
  }
}

bool is_meant_as_held_out(const Data& rows) {
  if (rows.called != Called::kNothing) return is_held_out(rows.called);
  return std::ranges::all_of(*rows.rows, [](const Piece& piece) {
    const auto sides = std::views::reverse(piece.sides);
    const auto last = std::ranges::find_if(sides, &Side::is_followed);
    return last != sides.end() && last->side != 0 && last->cut->kind <= Cut::Kind::kFold;
  });
}

bool reaches_trial(Rows rows, const Fit& fit, const Trial& trial) {
  const Rows tried = trial.features.rows;
  // Out of fold, or on the training side of a split whose other side we cannot see.
  const auto keeps_apart = [&](Side side) {
    return !has_side(tried, side) && (side.cut->kind == Cut::Kind::kFold ||
                                      (has_side(fit.rows, side) && !overlap(fit.rows, tried)));
  };
  return std::ranges::any_of(*rows, [&](const Piece& piece) {
    const std::vector alone{piece};
    return std::ranges::none_of(piece.sides, keeps_apart) &&
           relate(&alone, tried, Filters::kAreIndependent) == Relation::kOverlap;
  });
}

bool is_in_folds(const Trial& trial) {
  return trial.cross_validated || (trial.split && trial.split->kind == Cut::Kind::kFold);
}

bool uses_target(const Mark& mark, const Fit& fit) {
  if (!mark.inputs || !fit.labels) return mark.supervised;
  if (mark.supervised && mark.kind == Mark::Kind::kStatistic) return true;
  // A model that fills in ages has labels too.
  if (mark.supervised) return may_be_same_column(mark.inputs->flat(), fit.labels->columns->flat());
  // A statistic of one class's rows.
  const Mark* target = fit.labels->columns->flat().recodes.last();
  const auto picks_a_class = [&](Side side) {
    return target != nullptr && side.cut->subject == print_of(target->name) && !side.cut->ordered &&
           !side.cut->of_missing && !has_side(fit.rows, side);
  };
  return std::ranges::any_of(mark.rows->front().sides, picks_a_class) ||
         find_target(*mark.inputs, *fit.labels);
}

Marks marks_on(const Data& data) {
  return data.columns->all_marks().where([&](const Mark& mark) {
    return mark.confined_to == nullptr ||
           relate(mark.confined_to, data.rows) != Relation::kDisjoint;
  });
}

Related story_of(const Trace& trace, const Trial& trial) {
  const std::optional<Cut>& split = trial.split;
  return {{"split", split ? split->site : nullptr},
          {"fit", trace.fits[trial.fit].site},
          {"evaluation", trial.site},
          {"called from", trial.called_from}};
}

std::string describe_learner(const Mark& mark) {
  if (mark.kind == Mark::Kind::kStatistic) return mark.name + "()";
  return mark.name.empty() ? "This object" : mark.name;
}

std::optional<TargetTrace> find_target(const Columns& columns, const Data& labels) {
  const Marks targets = labels.columns->flat().recodes;
  for (const Held& target : targets) {
    if (columns.holds(*target.mark)) return {{targets.last(), target.mark, nullptr}};
  }
  for (const NamedFlow& column : columns.named) {
    if (const auto found = target_in(column.flow, targets)) return found;
  }
  return target_in(columns.rest, targets);
}

const Mark* copies_across_split(const Trace& trace, const Trial& trial) {
  const Fit& fit = trace.fits[trial.fit];
  // Repeating or joining the features alone widens them; it makes no new examples.
  const bool labels_grew = !fit.labels || marks_on(*fit.labels).has(Mark::Kind::kCopies);
  const std::optional<Cut>& split = trial.split;
  if (split && split->by_group) return nullptr;
  if (tried_on(trace, trial) != TriedOn::kHeldOutRows && !is_meant_as_held_out(trial.features)) {
    return nullptr;
  }
  for (const Held& held : marks_on(fit.features).only(Mark::Kind::kCopies)) {
    const bool adds_examples = labels_grew || held.mark->name == "append";
    if (adds_examples && reaches_trial(held.mark->rows, fit, trial) &&
        (fit.features.rows != trial.features.rows || is_held_out(trial.features.called))) {
      return held.mark;
    }
  }
  return nullptr;
}

}  // namespace assay::code
