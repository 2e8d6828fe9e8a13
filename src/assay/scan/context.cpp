#include "assay/scan/context.h"

#include <algorithm>

#include "assay/base/parallel.h"
#include "assay/stats/chance.h"
#include "assay/table/strays.h"

namespace assay {
namespace {

Giveaway giveaway_of(const Feature& feature, const Dataset& data) {
  constexpr double kChanceFitsPerScan = 0.01;
  if (feature.recoding &&
      feature.recoding->surprise >= surprise_needed(data.features.size(), kChanceFitsPerScan)) {
    return Giveaway::kRecoding;
  }
  if (is_near_perfect(feature.link.emptiness)) return Giveaway::kEmptiness;
  if (feature.facts.identifier) return Giveaway::kIdentifier;
  // What holds in a handful of filled cells does not solve the task.
  const bool covers_enough = 10 * feature.facts.filled >= data.table.rows();
  if (covers_enough && is_near_perfect(feature.link.order)) return Giveaway::kOrder;
  return is_near_perfect(feature.link.category) ? Giveaway::kCategory : Giveaway::kNone;
}

void examine_feature(Feature& feature, const Dataset& data, const TargetProbe& probe) {
  const Column& column = *feature.column;
  if (feature.facts.filled == 0 || (!feature.facts.varies && feature.facts.missing == 0)) return;
  feature.link = feature.facts.identifier ? probe.link_as_id(column) : probe.link(column);
  feature.recoding = find_recoding(data, probe, column, feature.facts, feature.link);
  feature.giveaway = giveaway_of(feature, data);
}

void examine_without_strays(Feature& feature, const Dataset& data, const TargetProbe& probe) {
  const auto tells_nothing = [](const Feature& examined) {
    return examined.giveaway == Giveaway::kNone || examined.giveaway == Giveaway::kIdentifier;
  };
  if (!tells_nothing(feature)) return;
  std::optional<Column> mended = without_strays(*feature.column);
  if (!mended) return;
  const auto column = std::make_shared<const Column>(std::move(*mended));
  Feature other{feature.index, column.get(), describe_column(*column), feature.forbidden};
  other.mended = column;
  examine_feature(other, data, probe);
  if (!tells_nothing(other) || (feature.facts.identifier && !other.facts.identifier)) {
    feature = std::move(other);
  }
}

}  // namespace

Scan::Scan(const Dataset& dataset, const ScanSettings& chosen)
    : data(dataset),
      settings(chosen),
      probe(dataset, chosen.seed),
      features(dataset.features.size()),
      personal(all_rows(dataset).columns().size()) {
  const bool same_rows = all_rows(data).rows() == data.table.rows();
  parallel_for(personal.size(), [&](size_t index) {
    const Column& whole = all_rows(data).column(index);
    ColumnFacts facts = describe_column(whole);
    personal[index] = find_personal_data(whole, facts);
    const auto place = std::ranges::lower_bound(data.features, index);
    if (place == data.features.end() || *place != index) return;
    const Column& column = data.table.column(index);
    const bool same_cells = same_rows && column.type() == whole.type();
    Feature& feature = features[static_cast<size_t>(place - data.features.begin())];
    feature = {index, &column, same_cells ? std::move(facts) : describe_column(column),
               std::ranges::binary_search(data.forbidden, index)};
    examine_feature(feature, data, probe);
    examine_without_strays(feature, data, probe);
  });
  std::vector<size_t> compared;
  for (const Feature& feature : features) {
    if (!feature.forbidden || settings.purpose == ScanPurpose::kScan) suspects.push_back(&feature);
    if (feature.facts.varies && !feature.facts.identifier) compared.push_back(feature.index);
  }
  std::ranges::stable_sort(suspects, std::greater(), [](const Feature* feature) {
    return feature->link.strongest().strength;
  });
  if (data.split) split = describe_split(data, *data.split, std::move(compared));
}

}  // namespace assay
