#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "assay/scan/panel/series.h"

namespace assay {

// The labels of some rows, summed by a key.
struct LabelGroups {
  struct Group {
    double rows = 0;
    double sum = 0;
    double squares = 0;

    double variance() const;
  };

  // `fitted` have a label. Rows with no key are in no group.
  LabelGroups(const Series& labels, const Distinct& key, std::span<const Row> fitted);

  const Series* label;
  std::span<const int32_t> group_of;
  std::span<const Row> rows;
  std::vector<Group> groups;
  Group all;
  std::vector<Row> examples;  // One row of each of some groups.
  bool is_binary = true;
};

struct Encoding {
  std::string_view form;  // As a sentence names it: "smoothed mean".
  std::vector<Row> rows;  // Those it holds in, bar any that were given the overall mean.
  size_t groups = 0;
};

// The form in which `column` is computed from the labels of each row's group, if there is one and
// an estimate from other labels would not come so close by chance. See stats/chance.h.
std::optional<Encoding> fit_encoding(const Series& column, const LabelGroups& groups,
                                     double surprise_needed);

}  // namespace assay
