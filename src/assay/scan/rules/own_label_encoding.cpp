#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/panel/encoding_fit.h"
#include "assay/scan/panel/encoding_keys.h"
#include "assay/scan/panel/panel.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr Rule kOwnLabelEncoding{
    .code = "OWN_LABEL_ENCODING",
    .category = Category::kTargetLeakage,
    .severity = Severity::kCritical,
    .finds =
        "A target encoding that was computed with each row's own label: a group's mean, sum, "
        "smoothed mean, weight of evidence or leave-one-out mean. It does not block if it was "
        "fitted on the training part of a split alone.",
    .why = "Part of the answer is in the feature, and the smaller the group, the larger the part.",
    .remedy = "Fit the encoding inside each fold, or on earlier periods only.",
};

// Rows on which an encoding may have been fitted.
struct EncodingScope {
  const Table* table;
  std::span<const Part> parts{};
  bool training_only = false;

  bool is_held_out(Row row) const {
    return !parts.empty() && (parts[row] == Part::kTest || parts[row] == Part::kValidation);
  }
};

class EncodingSearch {
 public:
  EncodingSearch(const Scan& scan, const EncodingScope& scope)
      : scan_(&scan), scope_(scope), labels_(label_series(scan.data, *scope.table)) {
    rows_.reserve(scope.table->rows());
    for (Row row = 0; row < scope.table->rows(); ++row) {
      if (std::isfinite(labels_.front()[row]) && !(scope.training_only && scope.is_held_out(row))) {
        rows_.push_back(row);
      }
    }
    std::erase_if(keys_ = all_series(scan, *scope.table), std::mem_fn(&Series::is_label));
    if (keys_.size() > scan.features.size() + 1) keys_.pop_back();
    if (scan.data.entities) {
      keys_.emplace_back(scope.table->column(scan.data.entities->column), Series::Role::kFeature);
    }
  }

  // `findings` has a place for each feature. Those that are taken are left alone.
  void run(std::vector<std::optional<Finding>>& findings) const {
    if (rows_.empty()) return;
    std::vector<size_t> columns;
    for (size_t i = 0; i < findings.size(); ++i) {
      if (!findings[i] && keys_[i].role() == Series::Role::kSuspect) columns.push_back(i);
    }
    const auto keys_of = screen_encoding_keys(
        keys_, columns, labels_, scan_->data.target.kind == TargetKind::kNumeric, sample());
    std::map<size_t, std::vector<size_t>> by_key;
    for (size_t i = 0; i < columns.size(); ++i) {
      for (const size_t key : keys_of[i]) by_key[key].push_back(columns[i]);
    }
    const std::vector<std::pair<size_t, std::vector<size_t>>> tasks(by_key.begin(), by_key.end());
    std::vector<std::map<size_t, Finding>> found(tasks.size());
    parallel_for(tasks.size(),
                 [&](size_t i) { found[i] = try_key(tasks[i].first, tasks[i].second); });
    // Another column says more as the key than the column itself.
    for (const bool own : {false, true}) {
      for (size_t i = 0; i < tasks.size(); ++i) {
        for (const auto& [column, finding] : found[i]) {
          if (!findings[column] && (column == tasks[i].first) == own) findings[column] = finding;
        }
      }
    }
  }

 private:
  // Large enough that even groups of two rows leave pairs in it.
  std::vector<Row> sample() const {
    const auto wanted = std::clamp<size_t>(
        static_cast<size_t>(8 * std::sqrt(static_cast<double>(rows_.size()))), 1000, 30'000);
    const size_t count = std::min(wanted, rows_.size());
    Random random(scan_->settings.seed, "encoding sample");
    std::vector<Row> rows(count);
    for (size_t i = 0; i < count; ++i) {
      const size_t first = i * rows_.size() / count;
      const size_t next = (i + 1) * rows_.size() / count;
      rows[i] = rows_[first + random.below(static_cast<uint32_t>(next - first))];
    }
    random.shuffle(std::span(rows));
    return rows;
  }

  std::map<size_t, Finding> try_key(size_t key, std::span<const size_t> columns) const {
    const double needed = surprise_needed(10 * keys_.size(), 1e-5);
    const Distinct values = distinct_values(keys_[key].column());
    std::map<size_t, Finding> found;
    for (const Series& label : labels_) {
      if (!label.is_amount()) continue;
      const LabelGroups groups(label, values, rows_);
      for (const size_t column : columns) {
        if (found.contains(column)) continue;
        if (const auto encoding = fit_encoding(keys_[column], groups, needed)) {
          found.emplace(column, finding_for(column, key, *encoding));
        }
      }
    }
    return found;
  }

  Finding finding_for(size_t column, size_t key, const Encoding& encoding) const {
    const bool spares_held_out =
        scan_->data.split &&
        std::ranges::none_of(encoding.rows, [&](Row row) { return scope_.is_held_out(row); });
    const std::string& name = keys_[column].name();
    Finding finding{.rule = &kOwnLabelEncoding,
                    .severity = Severity::kCritical,
                    .basis = Basis::kProved,
                    .columns = {name},
                    .message = fmt::format(
                        "{} is the {} of the target {} {}, in {} and {}; {}.", quote(name),
                        encoding.form, quote(scan_->target().name()),
                        key == column ? "among the rows that share its value"
                                      : "by " + quote(keys_[key].name()),
                        count_of(encoding.rows.size(), "row"), count_of(encoding.groups, "group"),
                        encoding.form.find("leave") == std::string_view::npos
                            ? "each row's own label is in it"
                            : "within a group it mirrors the row's own label"),
                    .evidence = {{"form", std::string(encoding.form)},
                                 {"key", keys_[key].name()},
                                 {"rows", encoding.rows.size()},
                                 {"groups", encoding.groups}}};
    if (spares_held_out) {
      // An audit cuts its own folds, across those training rows.
      finding.severity =
          scan_->settings.purpose == ScanPurpose::kScan ? Severity::kLow : Severity::kHigh;
      finding.basis = Basis::kMeasured;
      finding.message +=
          " Only training labels were used: the held-out score is honest, cross-validation is not.";
    }
    return finding;
  }

  const Scan* scan_;
  EncodingScope scope_;
  std::vector<Series> labels_;
  std::vector<Series> keys_;  // The features, then the time and the entity.
  std::vector<Row> rows_;
};

std::vector<EncodingScope> encoding_scopes(const Dataset& data) {
  std::vector<EncodingScope> scopes;
  const std::optional<Split>& split = data.split;
  if (split && std::ranges::count(split->retyped, data.target.column) == 0) {
    scopes.push_back({&split->table, split->parts});
    scopes.push_back({&split->table, split->parts, true});
    return scopes;
  }
  scopes.push_back({&data.table});
  // Rows before --from-period have labels too.
  if (history_of(data).rows() > data.table.rows() + data.rows_without_target) {
    scopes.push_back({&history_of(data)});
  }
  return scopes;
}

void check_own_label_encoding(const Scan& scan, ScanResult& result) {
  std::vector<std::optional<Finding>> findings(scan.features.size());
  for (const EncodingScope& scope : encoding_scopes(scan.data)) {
    EncodingSearch(scan, scope).run(findings);
  }
  for (std::optional<Finding>& finding : findings) {
    if (finding) result.findings.push_back(std::move(*finding));
  }
}

}  // namespace

const Check kOwnLabelEncodingCheck{&kOwnLabelEncoding, check_own_label_encoding};

}  // namespace assay
