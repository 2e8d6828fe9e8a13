#pragma once

#include "assay/scan/context.h"

namespace assay {

// A rule and the code that applies it. It gives one finding a column, the strongest first; ignoring
// and grouping come afterwards.
struct Check {
  const Rule* rule;
  void (*run)(const Scan& scan, ScanResult& result);
};

// Each is defined by one file of rules/.
extern const Check kTargetCopyCheck;
extern const Check kTargetIdentityCheck;
extern const Check kFutureValueCheck;
extern const Check kWholeHistoryCheck;
extern const Check kOwnLabelEncodingCheck;
extern const Check kOverwrittenCellsCheck;
extern const Check kOverlappingLabelsCheck;
extern const Check kUndeclaredRolesCheck;
extern const Check kMostlyTargetCheck;
extern const Check kNearPerfectCheck;
extern const Check kCategoryDeterminesCheck;
extern const Check kMissingnessCheck;
extern const Check kForbiddenPresentCheck;
extern const Check kForbiddenTwinCheck;
extern const Check kOutcomeNameCheck;
extern const Check kEntityOverlapCheck;
extern const Check kTrainAfterTestCheck;
extern const Check kRandomSplitCheck;
extern const Check kDuplicateRowsCheck;
extern const Check kNearDuplicateRowsCheck;
extern const Check kColumnMissingCheck;
extern const Check kClassMissingCheck;
extern const Check kSplitShiftCheck;
extern const Check kFeaturesAfterPredictionCheck;
extern const Check kLaterDateCheck;
extern const Check kRepeatedKeysCheck;
extern const Check kIdPredictsCheck;
extern const Check kRowOrderCheck;
extern const Check kIdAsFeatureCheck;
extern const Check kPersonalValuesCheck;
extern const Check kPersonalNameCheck;
extern const Check kFewPositivesCheck;
extern const Check kImbalanceCheck;
extern const Check kConstantColumnCheck;
extern const Check kEmptyColumnCheck;

}  // namespace assay
