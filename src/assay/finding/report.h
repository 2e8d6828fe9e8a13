#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "assay/finding/audit.h"
#include "assay/finding/finding.h"

namespace assay {

enum class Outcome { kPass, kReview, kBlock };

std::string_view name_of(Outcome outcome);

struct PartSummary {
  std::string name;
  size_t rows = 0;
};

// What was read, and how it was understood. A name is empty where the role has no column.
struct DataSummary {
  std::string path{};          // Paths are not saved with a report.
  std::string found_config{};  // One that nobody named.
  size_t rows = 0;
  size_t rows_without_target = 0;
  size_t features = 0;
  std::string target{};
  std::string target_kind{};
  std::string positive{};  // Empty unless the target is binary.
  size_t positives = 0;
  std::string entity{};
  size_t entities = 0;
  std::string time{};
  size_t periods = 0;
  std::string from_period{};
  std::string horizon{};
  std::string split{};
  std::vector<PartSummary> parts{};  // Empty with neither a split column nor a test file.
  std::vector<std::string> forbidden{};
  std::vector<std::pair<std::string, std::string>> known{};  // Each column, and the reason given.
  std::vector<std::string> notes{};
};

// What an audit knows of one column, whether or not anything accuses it.
struct ColumnRecord {
  std::string name{};
  std::string role{};
  std::string type{};
  size_t missing = 0;
  std::optional<double> positive_rate_where_missing{};  // For a binary target.
  // In the audit's metric, pooled and fold by fold. Only a feature has them.
  std::optional<double> score_alone{};
  std::vector<std::optional<double>> score_alone_by_fold{};
};

struct Provenance {
  std::string data_sha256{};
  std::string config_sha256{};   // Empty with no config.
  std::string test_sha256{};     // Empty with no test file.
  std::string earlier_sha256{};  // Empty with no earlier extract.
  uint64_t seed = 0;
  std::string version{};
};

// --fail-if-inflation-greater-than.
struct InflationGate {
  double limit = 0;
  double inflation = 0;

  bool triggered() const { return inflation > limit; }
};

struct Report {
  std::string kind;
  std::vector<Finding> findings{};  // Most severe first.
  std::vector<NotChecked> not_checked{};
  std::vector<Ignored> ignored{};
  bool complete = true;  // False if a check that was asked for could not run.
  DataSummary data{};
  Provenance provenance{};
  std::optional<Audit> audit{};
  std::optional<CodeSummary> code{};
  std::optional<InflationGate> gate{};
  std::vector<ColumnRecord> columns{};  // Of an audit, in the table's order.
  std::vector<std::string>
      inputs{};  // The files that it was made from. They are not saved with it.
  std::shared_ptr<const void> saved_rules{};  // Those of a saved report that this version lacks.

  void add(std::span<const Finding> more_findings, std::span<const NotChecked> more_not_checked);
  Outcome outcome() const;
  int risk_score() const;
};

}  // namespace assay
