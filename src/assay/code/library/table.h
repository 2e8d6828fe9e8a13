#pragma once

// All that Assay knows of libraries by name. The other files of this folder say what each Op does.

#include <cstdint>
#include <optional>
#include <string_view>

namespace assay::code {

// The order matters: each family is a range, which one file carries out.
enum class Op : uint8_t {
  // Python.
  kLength,
  kRange,
  kEnumerate,
  kZip,
  kProduct,
  kSequence,
  kDictionary,
  kScalar,
  kText,
  kMap,
  kNext,
  kPassThrough,
  kClone,
  kPartial,
  kGetAttribute,
  kQuestion,
  kShow,
  kTuner,
  kSave,
  kBackward,
  kNotFollowed,
  // Sources.
  kReadTable,
  kLoad,
  kGenerate,
  kMakeUp,
  kRandom,
  kPermutation,
  kFrame,
  kLabelledSet,
  kImageFolder,
  // Row by row.
  kKeep,
  kToArray,
  kCombine,
  kObscure,
  kIsMissing,
  kIsPresent,
  kIsIn,
  kWhere,
  kToDate,
  kDummies,
  kFactorize,
  kFill,
  kApply,
  kElementwise,
  kPipe,
  kSort,
  // Columns.
  kDrop,
  kPop,
  kAssign,
  kInsert,
  kRename,
  kSetIndex,
  kGet,
  kUpdate,
  kEval,
  kSelectTypes,
  // Statistics.
  kStatistic,
  kCorrelation,
  kInventory,
  kWholeColumn,
  kBins,
  kGroupBy,
  kAggregate,
  kTransform,
  // Time.
  kShift,
  kDifference,
  kRolling,
  kCumulative,
  kBackfill,
  kInterpolate,
  kSmooth,
  kSlidingWindows,
  kByPeriod,
  // Rows.
  kConcat,
  kAppend,
  kStackRows,
  kStackColumns,
  kMerge,
  kRepeat,
  kSample,
  kResample,
  kShuffle,
  kShuffleInPlace,
  kHead,
  kTail,
  kQuery,
  kTake,
  kDelete,
  kDropDuplicates,
  kTrainTestSplit,
  kRandomSplit,
  kSplitAt,
  // Scores.
  kMetric,
  kLossFunction,
  kImportance,
  kDisplay,
  kCrossValidate,
  kCrossPredict,
  kTrainBooster,
  kCrossValidateBooster,
  // Methods of estimators.
  kFit,
  kFitTransform,
  kFitPredict,
  kFitResample,
  kApplyFitted,
  kInvert,
  kPredict,
  kScore,
  kSplit,
  kBatches,
  kWhatWasLearned,
  kConfigure,
  kResetWeights,
  kItself,
  // Classes. These come last.
  kModel,
  kNetwork,  // A second fit goes on from the first.
  kTorchNetwork,
  kFrameModel,  // Its labels are in the table that it is fitted on.
  kBaseline,
  kLabelsFirstModel,
  kFormulaModel,
  kClusterer,
  kTransformer,
  kVectorizer,
  kSupervisedTransformer,
  kCategoryEncoder,
  kStateless,
  kOversampler,
  kUndersampler,
  kPipeline,
  kUnion,
  kColumnTransformer,
  kSearch,
  kFolds,
  kShuffledFolds,
  kGroupFolds,
  kStopper,
  kLoss,
  kImageGenerator,
  kOtherEstimator,
};

inline bool is_class(Op op) { return op >= Op::kModel; }

// By dotted name, such as `sklearn.decomposition.PCA`.
std::optional<Op> function_op(std::string_view path);
std::optional<Op> data_method_op(std::string_view name);
std::optional<Op> estimator_method_op(std::string_view name);

bool is_regressor(std::string_view name);
bool is_known_library(std::string_view path);

// What a name that nothing has bound most likely is: `len`, `np`, `train_test_split`.
std::optional<std::string_view> path_of_unbound(std::string_view name);

}  // namespace assay::code
