#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "assay/scan/facts/column_facts.h"
#include "assay/scan/facts/personal_data.h"
#include "assay/scan/facts/recoding.h"
#include "assay/scan/facts/target_probe.h"
#include "assay/scan/scan.h"
#include "assay/scan/split/split_facts.h"

namespace assay {

// The plainest way in which a column gives the target away. Only that way's rule reports it.
enum class Giveaway { kNone, kRecoding, kEmptiness, kIdentifier, kOrder, kCategory };

struct Feature {
  size_t index = 0;
  const Column* column = nullptr;
  ColumnFacts facts{};
  bool forbidden = false;
  TargetLink link{};
  std::optional<Recoding> recoding{};
  Giveaway giveaway = Giveaway::kNone;
  // What `column` points to, if it gives the target away only once its stray words are set aside.
  std::shared_ptr<const Column> mended{};

  const std::string& name() const { return column->name(); }
};

// The table with the rows that have no target, and those of a test file.
inline const Table& all_rows(const Dataset& data) {
  return data.split ? data.split->table : data.table;
}

// What the rules share, computed once.
struct Scan {
  Scan(const Dataset& dataset, const ScanSettings& chosen);
  Scan(const Scan&) = delete;
  Scan& operator=(const Scan&) = delete;
  ~Scan() = default;

  const Dataset& data;
  const ScanSettings& settings;
  TargetProbe probe;
  std::vector<Feature> features;  // In the table's order.
  // The features that a rule may accuse of leaking, the most closely tied to the target first. In
  // an audit the forbidden ones are not among them.
  std::vector<const Feature*> suspects;
  std::vector<PersonalData> personal;  // One a column of all_rows.
  SplitFacts split;

  const Column& target() const { return data.table.column(data.target.column); }
};

}  // namespace assay
