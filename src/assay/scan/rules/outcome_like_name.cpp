#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kOutcomeName{
    .code = "OUTCOME_LIKE_NAME",
    .category = Category::kTargetLeakage,
    .severity = Severity::kMedium,
    .finds =
        "A name with a word of outcomes in it (final, refund, resolved), or with the target's own "
        "words. It is medium if the column also tracks the target, and low otherwise.",
    .why = "Such columns tend to be written after the event. The name alone proves nothing.",
    .remedy = "Check when the column is filled in, and drop it if that is after the prediction.",
};

constexpr std::string_view kOutcomeWords =
    "outcome,result,label,target,final,actual,after,post,future,next,subsequent,eventual,resolved,"
    "resolution,closed,closure,cancelled,canceled,cancellation,refund,refunded,settled,settlement,"
    "recovered,recovery,recoveries,chargeoff,charge off,charged off,chargeback,writeoff,write off,"
    "written "
    "off,terminated,termination,discharge,discharged,death,deceased,duration,reason,verdict,"
    "decision,predicted,prediction,leak,leaked,leaky";
constexpr std::string_view kWordsOfThePast =
    "prev,previous,prior,past,lag,lagged,before,pre,history,historical,last,post code";
constexpr std::string_view kFillerWords =
    "is,has,was,will,did,of,in,to,the,flag,value,label,target,class,status,total,median,mean,num,"
    "count,event,other,next";
// As an AUC of 0.75 is.
constexpr double kStrengthThatSupportsAName = 0.5;

// Enough for churned to meet churn, and cancellation to meet canceled.
std::string_view stem_of(std::string_view word) {
  for (const std::string_view ending : {"ation", "ing", "ed", "er", "al", "s", "e"}) {
    if (word.size() < ending.size() + 4 || !word.ends_with(ending)) continue;
    word.remove_suffix(ending.size());
    break;
  }
  if (word.size() > 4 && word.back() == word[word.size() - 2]) word.remove_suffix(1);
  return word;
}

bool has_every_stem(const NameWords& name, std::span<const std::string_view> stems) {
  return !stems.empty() && std::ranges::all_of(stems, [&](std::string_view stem) {
    return std::ranges::find(name.words(), stem, stem_of) != name.words().end();
  });
}

void check_outcome_like_name(const Scan& scan, ScanResult& result) {
  const NameWords target(scan.target().name());
  std::vector<std::string_view> stems;
  for (const std::string& word : target.words()) {
    const bool telling =
        word.size() > 2 && word.front() > '9' && !NameWords(word).has(kFillerWords);
    if (telling) stems.push_back(stem_of(word));
  }
  for (const Feature* feature : scan.suspects) {
    const NameWords& name = feature->facts.name;
    const bool after_target = has_every_stem(name, stems);
    if (!(after_target || name.has(kOutcomeWords)) || name.has(kWordsOfThePast)) continue;
    const std::string named = fmt::format("{} is named {}", quote(feature->name()),
                                          after_target ? "after the target" : "like an outcome");
    const Association& support = feature->link.strongest();
    Finding finding = support.strength >= kStrengthThatSupportsAName
                          ? association_finding(kOutcomeName, feature->name(), support,
                                                fmt::format("{}, and tracks the target ({}).",
                                                            named, describe(support)))
                          : Finding{&kOutcomeName,
                                    Severity::kLow,
                                    Basis::kSuspected,
                                    {feature->name()},
                                    named + ", but does not track the target closely."};
    finding.evidence.emplace_back("named_after_target", after_target);
    result.findings.push_back(std::move(finding));
  }
}

}  // namespace

const Check kOutcomeNameCheck{&kOutcomeName, check_outcome_like_name};

}  // namespace assay
