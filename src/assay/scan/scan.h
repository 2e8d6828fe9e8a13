#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assay/contract/config.h"
#include "assay/contract/dataset.h"
#include "assay/finding/finding.h"

namespace assay {

// It decides what is said of a forbidden column: an audit leaves that to the measured damage.
enum class ScanPurpose { kScan, kAudit };

struct ScanSettings {
  ScanPurpose purpose = ScanPurpose::kScan;
  uint64_t seed = 0;
  std::span<const Ignore> ignore{};
  std::span<const Rule* const> also_ignorable{};  // Rules that the caller applies.
};

struct ScanResult {
  std::vector<Finding> findings{};
  std::vector<NotChecked> not_checked{};
  std::vector<Ignored> ignored{};
  std::vector<Restored> restored{};
  bool complete = true;  // False if a check that was asked for could not run.
};

std::vector<const Rule*> scan_rules();

// Throws what scan_dataset would for a faulty `ignore` entry.
void check_ignores(const Dataset& data, const ScanSettings& settings);

// Every check that fits no model. Throws Error for an `ignore` entry that names no rule or column.
ScanResult scan_dataset(const Dataset& data, const ScanSettings& settings = {});

}  // namespace assay
