#pragma once

// What an audit measured and concluded. Scores are rounded to kScoreDecimals and differences are
// taken between rounded scores, so every printed difference equals its printed terms.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/finding/finding.h"

namespace assay {

constexpr int kScoreDecimals = 4;

enum class Tier { kScan, kAudit, kCertify };
enum class Damage { kLow, kHigh, kSevere };
enum class Verdict {
  kNotMeasured,
  kUnconfirmedLowDamage,
  kUnconfirmedHighDamage,
  kTrusted,
  kInconclusive,
  kRisky,
  kFailed,
};
enum class FoldScheme { kForward, kForwardEntitiesApart, kGrouped, kCopiesTogether, kStratified };
// Which predictions a gap is measured on.
enum class Window {
  kPooled,        // The folds that end before the last periods.
  kLatest,        // The folds that do not, or else the last one.
  kInsideLatest,  // Folds cut inside the last block, which no forward fold trains on.
  kAcrossTime,    // Folds over all rows that keep entities apart and ignore the order of time.
};

std::string_view evidence_level(Tier tier);
std::string_view name_of(Damage damage);
std::string_view name_of(Verdict verdict);
std::string_view name_of(FoldScheme scheme);
std::string_view name_of(Window window);

struct MetricName {
  std::string_view key = "roc_auc";
  std::string_view label = "AUC";
};
constexpr std::array<MetricName, 3> kMetricNames = {{{}, {"macro_auc", "macro AUC"}, {"r2", "R2"}}};

struct ScorePair {
  double with_forbidden = 0;
  double deployable = 0;
  double leakage = 0;
};

struct Gap : ScorePair {
  double low = 0;  // Of the leakage's 95% interval.
  double high = 0;
  std::optional<double> headroom_share{};
  size_t rows = 0;
};

struct ColumnShare {
  std::string column;
  double leakage = 0;
};

struct Attribution {
  std::vector<ColumnShare> shares{};  // Largest first. They sum to the leakage.
  size_t sampled_orders = 0;          // Zero: exact.
};

struct NullChannel {
  std::string name;
  std::vector<double> draws{};  // The leakage of each, in draw order.
  double p_value = 1;
  double nsl = 0;
  bool stopped_early = false;
  bool confirmed = false;
};

struct NullTest {
  bool confirmed = false;
  std::vector<NullChannel> channels{};
};

struct Measurement {
  Window window = Window::kPooled;
  std::string span{};  // "2023-05 to 2024-09"; empty with no time column.
  Gap gap{};
  Damage damage = Damage::kLow;
  // Whether it has a say in the verdict: the pooled one, and another with a leak of its own.
  bool judged = false;
  Attribution attribution{};
  std::vector<NullTest> nulls{};  // One a seed; none below the certify tier.

  // Whether there is a leak to lay at some column's door, however small or unconfirmed.
  bool shows_a_leak() const {
    return gap.low > 0 || damage != Damage::kLow || (!nulls.empty() && nulls.front().confirmed);
  }
};

struct FoldResult {
  std::string first_period{};  // Of the test block; empty with no time column.
  std::string last_period{};
  size_t train_rows = 0;
  size_t purged_rows = 0;  // Earlier, but with a label not yet known; not among the training rows.
  size_t test_rows = 0;
  size_t test_positives = 0;  // Zero unless the target is binary.
  bool pooled = true;
  std::optional<ScorePair> scores{};
};

// Columns that nobody declared and that a finding accuses, with what they are worth.
struct Suspect {
  const Rule* rule = nullptr;
  Basis basis = Basis::kSuspected;
  std::vector<std::string> columns{};
  std::string evidence{};
  // Of adding them to the columns that nothing accuses. Empty past the first suspects.
  std::optional<Gap> cost{};
  Window window = Window::kPooled;
  bool beside_the_others = false;  // The cost is of adding them to the other suspects too.
};

struct Audit {
  MetricName metric{};
  std::string estimator{};
  Tier tier = Tier::kScan;  // What was done, which can be less than what was asked.
  Verdict verdict = Verdict::kNotMeasured;
  std::string headline{};
  std::optional<FoldScheme> scheme{};
  std::vector<FoldResult> folds{};
  std::optional<double> shuffled_score{};
  std::optional<double> naive_score{};
  std::vector<Measurement> measurements{};  // The pooled one first.
  size_t decisive = 0;                      // The measurement that the verdict rests on.
  std::vector<Verdict> verdicts_by_seed{};  // With --stability.
  std::optional<Gap> entity_leakage{};      // From folds that share entities to those that do not.
  std::optional<Gap> overlap_leakage{};  // From forward folds that purge nothing to those that do.
  std::vector<Suspect> suspects{};
  std::optional<Gap> suspected_leakage{};  // From the deployable score to that without suspects.
};

}  // namespace assay
