#include "assay/store/saved_report.h"

#include <cmath>
#include <map>
#include <memory>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/base/text.h"
#include "assay/finding/catalogue.h"

namespace assay {
namespace {

using Saved = nlohmann::ordered_json;

constexpr size_t kLargestReport = size_t{256} << 20;
constexpr const char* kBadReport = "BAD_REPORT";

struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

const Saved& list_at(const Saved& object, const char* key) {
  if (!object.at(key).is_array()) throw Malformed(fmt::format("'{}' is not a list", key));
  return object.at(key);
}

template <class Convert>
auto items_at(const Saved& object, const char* key, Convert convert) {
  std::vector<decltype(convert(object))> items;
  for (const Saved& item : list_at(object, key)) items.push_back(convert(item));
  return items;
}

std::string text_at(const Saved& object, const char* key) {
  return object.at(key).is_null() ? "" : object.at(key).get<std::string>();
}

std::optional<double> optional_number(const Saved& value) {
  return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

// The value from the first of its kind to `last` that `name` spells so.
template <class Enum, class Name>
Enum named(const Saved& text, Enum last, Name name) {
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (name(static_cast<Enum>(value)) == text.get<std::string>()) return static_cast<Enum>(value);
  }
  throw Malformed(fmt::format("{} is not a known value", quote(text.get<std::string>())));
}

template <class Enum>
Enum named(const Saved& text, Enum last) {
  return named(text, last, [](Enum value) { return name_of(value); });
}

EvidenceValue read_evidence(const Saved& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_unsigned()) return value.get<size_t>();
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_array()) return optional_number(value).value_or(std::nan(""));
  if (!value.empty() && value.front().is_string()) return value.get<std::vector<std::string>>();
  return value.get<std::vector<double>>();
}

Gap read_gap(const Saved& json, const char* with, const char* without, const char* leakage,
             const char* interval = "interval") {
  return {{json.at(with), json.at(without), json.at(leakage)},
          json.at(interval).at(0),
          json.at(interval).at(1)};
}

Measurement read_window(const Saved& json) {
  Measurement window{named(json.at("name"), Window::kAcrossTime), text_at(json, "periods"),
                     read_gap(json, "with_forbidden_score", "deployable_score", "fixable_leakage"),
                     named(json.at("damage"), Damage::kSevere), json.at("judged")};
  window.gap.headroom_share = optional_number(json.at("headroom_share"));
  window.gap.rows = json.at("rows");
  window.attribution = {items_at(json, "attribution",
                                 [](const Saved& share) {
                                   return ColumnShare{share.at("column"), share.at("leakage")};
                                 }),
                        json.at("sampled_orders")};
  return window;
}

FoldResult read_fold(const Saved& json) {
  FoldResult fold{text_at(json, "first_period"),
                  text_at(json, "last_period"),
                  json.at("train_rows"),
                  json.at("purged_rows"),
                  json.at("test_rows"),
                  json.at("test_positives"),
                  json.at("pooled")};
  if (!json.at("fixable_leakage").is_null()) {
    fold.scores = {json.at("with_forbidden_score"), json.at("deployable_score"),
                   json.at("fixable_leakage")};
  }
  return fold;
}

NullChannel read_channel(const Saved& json) {
  return {json.at("name"), json.at("leakages"),      json.at("p_value"),
          json.at("nsl"),  json.at("stopped_early"), json.at("confirmed")};
}

ColumnRecord read_column(const Saved& json) {
  return {json.at("name"),
          json.at("role"),
          json.at("type"),
          json.at("missing"),
          optional_number(json.at("positive_rate_where_missing")),
          optional_number(json.at("score_alone")),
          items_at(json, "score_alone_by_fold", optional_number)};
}

DataSummary read_data(const Saved& json) {
  return {.rows = json.at("rows"),
          .rows_without_target = json.at("rows_without_target"),
          .features = json.at("features"),
          .target = json.at("target"),
          .target_kind = json.at("target_kind"),
          .positive = text_at(json, "positive"),
          .positives = json.at("positives"),
          .entity = text_at(json, "entity"),
          .entities = json.at("entities"),
          .time = text_at(json, "time"),
          .periods = json.at("periods"),
          .from_period = text_at(json, "from_period"),
          .horizon = text_at(json, "horizon"),
          .split = text_at(json, "split"),
          .parts = items_at(
              json, "parts",
              [](const Saved& part) { return PartSummary{part.at("name"), part.at("rows")}; }),
          .forbidden = json.at("forbidden"),
          .known = items_at(json, "known_before_prediction",
                            [](const Saved& known) {
                              return std::pair(text_at(known, "column"), text_at(known, "reason"));
                            }),
          .notes = json.at("notes")};
}

Location read_location(const Saved& json) {
  if (json.is_null()) return {};
  return {json.at("file"), json.at("cell").is_null() ? 0 : json["cell"].get<size_t>(),
          json.at("line"), json.at("text"), json.value("file_line", size_t{0})};
}

CodeSummary read_code(const Saved& json) {
  return {json.at("files"), json.at("lines"), json.at("files_that_fit"),
          items_at(json, "evaluations", [](const Saved& one) {
            return Evaluation{read_location(one.at("location")), read_location(one.at("fitted_at")),
                              one.at("scored"), named(one.at("rows"), TriedOn::kUnknownRows)};
          })};
}

Provenance read_provenance(const Saved& json) {
  return {json.at("data_sha256"),           json.at("config_sha256"), json.value("test_sha256", ""),
          json.value("earlier_sha256", ""), json.at("seed"),          json.at("version")};
}

class ReportReader {
 public:
  explicit ReportReader(std::span<const Rule* const> rules) : rules_(rules) {}

  Report read(const Saved& json) {
    Report report{.kind = json.at("kind"), .findings = read_findings(json)};
    report.not_checked = items_at(json, "not_checked", [](const Saved& entry) {
      return NotChecked{entry.at("what"), entry.at("reason")};
    });
    report.ignored = items_at(json, "ignored", [&](const Saved& entry) {
      std::vector<Finding> findings = read_findings(entry);
      return Ignored{rule_of(entry), text_at(entry, "column"), entry.at("reason"),
                     std::move(findings)};
    });
    report.complete = json.at("complete");
    if (report.kind == "code") {
      report.code = read_code(json.at("code"));
    } else {
      report.data = read_data(json.at("data"));
    }
    report.provenance = read_provenance(json.at("provenance"));
    if (report.kind != "scan" && !report.code) {
      report.audit = read_audit(json);
      report.columns = items_at(json, "columns", read_column);
    }
    if (json.contains("gate"))
      report.gate = {json["gate"].at("limit"), json["gate"].at("inflation")};
    report.saved_rules = retired_;
    return report;
  }

 private:
  const Rule* rule_of(const Saved& json) {
    const std::string code = json.at("code");
    if (const Rule* rule = find_rule(rules_, code)) return rule;
    const auto [entry, is_new] = retired_->try_emplace(code);
    if (is_new) {
      const bool described = json.contains("category");
      entry->second = {
          entry->first,
          described ? named(json["category"], Category::kGovernance) : Category::kDataQuality,
          Severity::kLow,
          "",
          "",
          ""};
    }
    return &entry->second;
  }

  std::vector<Finding> read_findings(const Saved& holder) {
    return items_at(holder, "findings", [&](const Saved& json) {
      Finding finding{rule_of(json),
                      named(json.at("severity"), Severity::kCritical),
                      named(json.at("basis"), Basis::kSuspected),
                      json.at("columns"),
                      json.at("message"),
                      {},
                      json.at("remediation")};
      for (const auto& entry : json.at("evidence").items()) {
        finding.evidence.emplace_back(entry.key(), read_evidence(entry.value()));
      }
      if (!json.contains("location")) return finding;
      finding.location = read_location(json["location"]);
      finding.related = items_at(json, "related", [](const Saved& related) {
        return RelatedLocation{related.at("role"), read_location(related)};
      });
      return finding;
    });
  }

  Suspect read_suspect(const Saved& json) {
    Suspect suspect{rule_of(json), named(json.at("basis"), Basis::kSuspected), json.at("columns"),
                    json.at("evidence")};
    if (suspect.columns.empty()) throw Malformed("a suspect names no column");
    if (json.at("cost").is_null()) return suspect;
    suspect.cost = read_gap(json, "score_with", "score_without", "cost");
    suspect.window = named(json.at("window"), Window::kAcrossTime);
    suspect.beside_the_others = json.at("beside_other_suspects");
    return suspect;
  }

  Audit read_audit(const Saved& json) {
    const Saved& summary = json.at("summary");
    Audit audit{.metric = kMetricNames.at(named(summary.at("metric"), kMetricNames.size() - 1,
                                                [](size_t i) { return kMetricNames.at(i).key; })),
                .estimator = summary.at("estimator"),
                .tier = named(summary.at("evidence_level"), Tier::kCertify, evidence_level),
                .verdict = named(summary.at("verdict"), Verdict::kFailed),
                .headline = summary.at("headline"),
                .folds = items_at(json, "folds", read_fold),
                .shuffled_score = optional_number(summary.at("shuffled_score")),
                .naive_score = optional_number(summary.at("naive_score")),
                .measurements = items_at(json, "windows", read_window),
                .suspects = items_at(json, "suspects",
                                     [&](const Saved& one) { return read_suspect(one); })};
    if (!summary.at("fold_scheme").is_null()) {
      audit.scheme = named(summary["fold_scheme"], FoldScheme::kStratified);
    }
    if (!audit.measurements.empty()) read_measured(json, audit);
    return audit;
  }

  static void read_measured(const Saved& json, Audit& audit) {
    const Saved& summary = json.at("summary");
    const auto decisive = std::ranges::find(
        audit.measurements, named(summary.at("decisive_window"), Window::kAcrossTime),
        &Measurement::window);
    if (decisive == audit.measurements.end() || !audit.scheme)
      throw Malformed("its windows do not fit its summary");
    audit.decisive = static_cast<size_t>(decisive - audit.measurements.begin());
    if (const Saved& test = json.at("null"); !test.at("confirmed").is_null()) {
      decisive->nulls.push_back({test.at("confirmed"), items_at(test, "channels", read_channel)});
    }
    for (const Measurement& window : audit.measurements) {
      if (window.judged && window.shows_a_leak() && window.attribution.shares.empty()) {
        throw Malformed("a leak is laid at no column");
      }
    }
    if (!audit.suspects.empty()) {
      audit.suspected_leakage = read_gap(summary, "deployable_score", "score_without_suspects",
                                         "suspected_leakage", "suspected_interval");
    }
    const auto read_fall = [&](const char* key, std::optional<Gap>& fall) {
      if (const auto leakage = optional_number(summary.at(key))) fall = Gap{{.leakage = *leakage}};
    };
    read_fall("entity_leakage", audit.entity_leakage);
    read_fall("overlap_leakage", audit.overlap_leakage);
    if (!json.contains("stability")) return;
    audit.verdicts_by_seed = items_at(json["stability"], "verdicts", [](const Saved& verdict) {
      return named(verdict, Verdict::kFailed);
    });
  }

  std::span<const Rule* const> rules_;
  std::shared_ptr<std::map<std::string, Rule>> retired_ =
      std::make_shared<std::map<std::string, Rule>>();
};

// nlohmann's messages start with a code in brackets.
std::string_view without_code(std::string_view message) {
  const size_t end = message.find("] ");
  return end == std::string_view::npos ? message : message.substr(end + 2);
}

Saved parse_report(const std::string& text) {
  constexpr int kDeepestNesting = 32;
  return Saved::parse(text, [](int depth, Saved::parse_event_t, Saved&) {
    if (depth > kDeepestNesting) throw Malformed("it is nested too deeply");
    return true;
  });
}

}  // namespace

Report load_report(const std::string& path, std::span<const Rule* const> rules) {
  const std::string text = read_file(path, kLargestReport, "the report", kBadReport);
  const auto refuse = [&](std::string_view why) {
    return Error(
        kBadReport, fmt::format("{} is not a report that Assay saved: {}.", quote(path), why),
        "Save one with assay audit --json > audit.json, as UTF-8 and without its standard error.");
  };
  try {
    const Saved json = parse_report(text);
    const std::string kind = json.at("kind");
    if (json.at("schema_version") != 1)
      throw Malformed("its schema_version is that of a later Assay");
    if (kind == "error")
      throw Malformed("the run ended in an error: " + text_at(json.at("error"), "code"));
    if (kind != "scan" && kind != "audit" && kind != "audit-plan" && kind != "code")
      throw Malformed("its kind is " + quote(kind));
    return ReportReader(rules).read(json);
  } catch (const Saved::parse_error& error) {
    throw refuse(text.empty() ? "it is empty"
                              : fmt::format("it is not JSON from byte {}", error.byte));
  } catch (const Saved::exception& error) {
    throw refuse(without_code(error.what()));
  } catch (const Malformed& error) {
    throw refuse(error.what());
  }
}

}  // namespace assay
