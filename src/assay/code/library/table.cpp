#include "assay/code/library/table.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_map>

namespace assay::code {
namespace {

// Where a name is looked for.
enum class Shelf : uint8_t {
  kPython,      // Built in, or of the standard library.
  kData,        // Functions of NumPy, pandas and their like, and methods of their values.
  kDataOnly,    // Their functions alone.
  kModelling,   // Names that mean the same whichever package they come from.
  kEstimators,  // Methods.
  kCount,
};

struct Entry {
  Shelf shelf;
  Op op;
  std::string_view names;  // Between spaces. `random.shuffle` is tried before `shuffle`.
};

using enum Op;
using enum Shelf;

// clang-format off
constexpr auto kEntries = std::to_array<Entry>({
  // Python
  {kPython, kLength, "len"},
  {kPython, kRange, "range xrange"},
  {kPython, kEnumerate, "enumerate"},
  {kPython, kZip, "zip"},
  {kPython, kProduct, "product"},
  {kPython, kSequence, "list tuple set frozenset sorted reversed iter deque"},
  {kPython, kDictionary, "dict OrderedDict defaultdict"},
  {kPython, kScalar, "int float round abs floor ceil sqrt log exp pow"},
  {kPython, kText, "str repr format input path.join Path"},
  {kPython, kMap, "map"},
  {kPython, kNext, "next"},
  {kPython, kClone, "copy deepcopy"},
  {kPython, kGetAttribute, "getattr hasattr"},
  {kPython, kQuestion, "isinstance callable type bool time exists isfile"},
  {kPython, kShow, "print display pprint"},
  {kPython, kStatistic, "min max sum mean median mode stdev pstdev variance Counter"},
  {kPython, kInventory, "any all"},
  {kPython, kPartial, "partial"},
  {kPython, kShuffleInPlace, "random.shuffle"},
  {kPython, kSample, "random.sample"},
  {kPython, kRandom, "random.random random.randint random.uniform"},
  {kPython, kLoad, "open load loads glob listdir"},
  {kPython, kNotFollowed, "exec"},
  {kModelling, kPassThrough, "tqdm tqdm_notebook progress_bar"},
  {kPython, kPassThrough, "delayed"},
  {kModelling, kRange, "trange"},

  // pandas, NumPy and SciPy
  {kDataOnly, kReadTable, "read_csv read_table read_excel read_parquet read_feather read_json "
    "read_pickle read_sql read_sql_query read_sql_table read_hdf read_stata read_sas read_spss "
    "read_fwf read_orc read_gbq scan_csv scan_parquet"},
  {kDataOnly, kLoad, "load loadtxt genfromtxt fromfile loadmat load_npz"},
  {kDataOnly, kMakeUp, "zeros ones empty full eye zeros_like ones_like empty_like full_like "
    "linspace logspace arange meshgrid date_range ndarray"},
  {kData, kRandom, "rand randn randint random normal uniform random_sample standard_normal "
    "binomial poisson integers RandomState default_rng"},
  {kData, kPermutation, "permutation"},
  {kDataOnly, kFrame, "DataFrame DataFrame.from_dict DataFrame.from_records"},
  {kData, kKeep, "copy astype reset_index dropna reshape ravel flatten squeeze "
    "expand_dims round around abs absolute fabs log log1p log2 log10 exp expm1 sqrt square cbrt "
    "sin cos tanh sign floor ceil rint nan_to_num to_numeric to_frame infer_objects convert_dtypes "
    "Series Categorical float32 float64 int32 int64 boxcox1p inv_boxcox1p flip fliplr "
    "flipud rot90 rotate transpose pad ffill to_period tz_localize tz_convert "
    "to cuda unsqueeze view sigmoid softmax rename_axis cast clone detach cpu float long batch prefetch cache tocsr tocsc "
    "csr_matrix csc_matrix atleast_2d item compute collect to_pandas"},
  {kData, kToArray, "array asarray ascontiguousarray matrix to_numpy as_matrix toarray todense "
    "tolist to_list numpy tensor from_numpy constant convert_to_tensor to_dict"},
  {kData, kCombine, "add sub subtract mul multiply div divide truediv true_divide pow power mod "
    "minimum maximum clip replace mask combine_first eq ne lt le gt ge between logical_and "
    "logical_or select digitize dot matmul"},
  {kData, kObscure, "filter add_prefix add_suffix argmax argmin explode melt "
    "set_axis"},
  {kData, kIsMissing, "isnull isna isnan"},
  {kData, kIsPresent, "notnull notna isfinite"},
  {kData, kIsIn, "isin in1d"},
  {kData, kWhere, "where flatnonzero nonzero"},
  {kData, kToDate, "to_datetime DatetimeIndex"},
  {kData, kFactorize, "factorize"},
  {kData, kDummies, "get_dummies"},
  {kData, kFill, "fillna"},
  {kData, kApply, "apply progress_apply"},
  {kData, kElementwise, "map applymap"},
  {kData, kPipe, "pipe"},
  {kData, kSort, "sort_values sort_index sort"},
  {kData, kDrop, "drop"},
  {kData, kPop, "pop"},
  {kData, kAssign, "assign"},
  {kData, kInsert, "insert"},
  {kData, kRename, "rename"},
  {kData, kSetIndex, "set_index"},
  {kData, kGet, "get xs"},
  {kData, kUpdate, "update"},
  {kData, kEval, "eval"},
  {kData, kSelectTypes, "select_dtypes"},
  {kData, kStatistic, "mean median mode std var min max sum quantile percentile ptp mad sem skew "
    "kurt kurtosis average amin amax nanmean nanmedian nanstd nanvar nanmin nanmax nansum "
    "nanpercentile nanquantile describe value_counts idxmax idxmin iqr trim_mean boxcox_normmax "
    "count_nonzero reduce_mean norm"},
  {kData, kCorrelation, "corr corrwith cov corrcoef pearsonr spearmanr kendalltau pointbiserialr "
    "ttest_ind f_oneway crosstab pivot_table svd"},
  {kModelling, kCorrelation, "Word2Vec Doc2Vec FastText"},
  {kData, kInventory, "unique nunique count size any all keys memory_usage info"},
  {kData, kWholeColumn, "qcut rank rankdata zscore boxcox yeojohnson winsorize"},
  {kData, kBins, "cut"},
  {kData, kGroupBy, "groupby"},
  {kData, kAggregate, "agg aggregate"},
  {kData, kTransform, "transform"},
  {kData, kShift, "shift roll"},
  {kData, kDifference, "diff pct_change"},
  {kData, kRolling, "rolling ewm expanding"},
  {kData, kCumulative, "cumsum cumprod cummax cummin cumcount"},
  {kData, kBackfill, "bfill backfill"},
  {kData, kInterpolate, "interpolate asfreq reindex"},
  {kModelling, kSmooth, "savgol_filter gaussian_filter1d uniform_filter1d medfilt filtfilt "
    "seasonal_decompose"},
  {kDataOnly, kSmooth, "convolve"},
  {kDataOnly, kSlidingWindows, "sliding_window_view"},
  {kData, kByPeriod, "resample"},
  {kData, kConcat, "concat concatenate cat"},
  {kData, kAppend, "append _append"},
  {kDataOnly, kStackRows, "vstack row_stack"},
  {kDataOnly, kStackColumns, "hstack column_stack dstack stack"},
  {kData, kMerge, "merge join merge_asof"},
  {kData, kRepeat, "repeat tile"},
  {kData, kSample, "sample choice"},
  {kDataOnly, kShuffleInPlace, "random.shuffle"},
  {kData, kShuffleInPlace, "shuffle"},
  {kData, kHead, "head"},
  {kData, kTail, "tail"},
  {kData, kQuery, "query"},
  {kData, kTake, "take skip"},
  {kDataOnly, kDelete, "delete setdiff1d"},
  {kData, kDelete, "difference"},
  {kData, kDropDuplicates, "drop_duplicates"},
  {kDataOnly, kSplitAt, "split array_split vsplit"},
  {kData, kShow, "plot hist boxplot scatter"},
  {kData, kSave, "to_csv to_parquet to_feather to_excel to_pickle"},
  {kDataOnly, kSave, "numpy.save"},
  {kPython, kSave, "joblib.dump"},

  // scikit-learn
  {kModelling, kLoad, "fetch_openml fetch_california_housing fetch_20newsgroups fetch_covtype "
    "load_iris load_wine load_digits load_diabetes load_boston load_breast_cancer load_data "
    "load_dataset load_files load_model"},
  {kModelling, kGenerate, "make_classification make_regression make_blobs make_moons make_circles"},
  {kModelling, kTrainTestSplit, "train_test_split"},
  {kModelling, kFolds, "KFold StratifiedKFold TimeSeriesSplit LeaveOneOut LeavePOut PredefinedSplit"},
  {kModelling, kShuffledFolds, "ShuffleSplit StratifiedShuffleSplit RepeatedKFold "
    "RepeatedStratifiedKFold"},
  {kModelling, kGroupFolds, "GroupKFold StratifiedGroupKFold GroupShuffleSplit LeaveOneGroupOut "
    "LeavePGroupsOut"},
  {kModelling, kCrossValidate, "cross_val_score cross_validate learning_curve validation_curve"},
  {kModelling, kImportance, "permutation_importance"},
  {kModelling, kDisplay, "from_estimator metrics.plot_roc_curve metrics.plot_confusion_matrix"},
  {kModelling, kCrossPredict, "cross_val_predict"},
  {kModelling, kSearch, "GridSearchCV RandomizedSearchCV HalvingGridSearchCV HalvingRandomSearchCV "
    "BayesSearchCV OptunaSearchCV"},
  {kModelling, kPipeline, "Pipeline make_pipeline"},
  {kModelling, kUnion, "FeatureUnion make_union"},
  {kModelling, kColumnTransformer, "ColumnTransformer make_column_transformer"},
  {kModelling, kClone, "base.clone sklearn.clone"},
  {kModelling, kShuffle, "utils.shuffle"},
  {kModelling, kResample, "utils.resample"},
  {kModelling, kTransformer, "StandardScaler MinMaxScaler MaxAbsScaler RobustScaler "
    "QuantileTransformer PowerTransformer KBinsDiscretizer SplineTransformer SimpleImputer Imputer "
    "KNNImputer IterativeImputer PCA IncrementalPCA KernelPCA SparsePCA TruncatedSVD FastICA NMF "
    "FactorAnalysis LatentDirichletAllocation TSNE Isomap MDS LocallyLinearEmbedding UMAP Nystroem "
    "FeatureAgglomeration VarianceThreshold TfidfTransformer"},
  {kModelling, kVectorizer, "CountVectorizer TfidfVectorizer"},
  {kModelling, kSupervisedTransformer, "SelectKBest SelectPercentile SelectFpr SelectFdr SelectFwe "
    "GenericUnivariateSelect SelectFromModel RFE RFECV SequentialFeatureSelector BorutaPy "
    "TargetEncoder LinearDiscriminantAnalysis PLSRegression NeighborhoodComponentsAnalysis"},
  {kModelling, kCategoryEncoder, "LabelEncoder OrdinalEncoder OneHotEncoder LabelBinarizer "
    "MultiLabelBinarizer DictVectorizer"},
  {kModelling, kStateless, "Normalizer Binarizer PolynomialFeatures FunctionTransformer "
    "HashingVectorizer FeatureHasher MissingIndicator RBFSampler GaussianRandomProjection "
    "SparseRandomProjection"},
  {kModelling, kWholeColumn, "preprocessing.scale minmax_scale maxabs_scale robust_scale "
    "quantile_transform power_transform"},
  {kModelling, kKeep, "preprocessing.normalize utils.normalize binarize label_binarize"},
  {kModelling, kCorrelation, "chi2 f_classif f_regression r_regression mutual_info_classif "
    "mutual_info_regression"},
  {kModelling, kClusterer, "KMeans MiniBatchKMeans DBSCAN AgglomerativeClustering MeanShift Birch "
    "SpectralClustering GaussianMixture BayesianGaussianMixture IsolationForest LocalOutlierFactor "
    "OneClassSVM EllipticEnvelope NearestNeighbors"},
  {kModelling, kBaseline, "DummyClassifier DummyRegressor"},
  // Besides the names that end in Classifier, Regressor or Regression.
  {kModelling, kModel, "SVC SVR NuSVC NuSVR LinearSVC LinearSVR Ridge RidgeCV RidgeClassifierCV "
    "Lasso LassoCV Lars LassoLars LassoLarsCV ElasticNet ElasticNetCV BayesianRidge KernelRidge "
    "LogisticRegressionCV Perceptron GaussianNB MultinomialNB BernoulliNB ComplementNB "
    "CategoricalNB NearestCentroid QuadraticDiscriminantAnalysis CalibratedClassifierCV"},
  {kModelling, kMetric, "accuracy_score balanced_accuracy_score top_k_accuracy_score f1_score "
    "fbeta_score precision_score recall_score precision_recall_fscore_support roc_auc_score "
    "roc_curve precision_recall_curve average_precision_score log_loss brier_score_loss hinge_loss "
    "hamming_loss zero_one_loss jaccard_score jaccard_similarity_score cohen_kappa_score "
    "matthews_corrcoef confusion_matrix classification_report ndcg_score r2_score "
    "explained_variance_score max_error mean_squared_error root_mean_squared_error "
    "mean_absolute_error median_absolute_error mean_squared_log_error root_mean_squared_log_error "
    "mean_absolute_percentage_error mean_pinball_loss mean_poisson_deviance from_predictions"},
  {kEstimators, kFit, "fit partial_fit fit_generator fit_regularized fit_on_texts adapt "
    "train_on_batch search"},
  {kEstimators, kFitTransform, "fit_transform"},
  {kEstimators, kFitPredict, "fit_predict"},
  {kEstimators, kApplyFitted, "transform kneighbors texts_to_sequences texts_to_matrix standardize"},
  {kEstimators, kInvert, "inverse_transform"},
  {kEstimators, kPredict, "predict predict_proba predict_log_proba decision_function "
    "predict_classes predict_generator predict_on_batch staged_predict inplace_predict forecast"},
  {kEstimators, kScore, "score evaluate evaluate_generator test_on_batch"},
  {kEstimators, kSplit, "split"},
  {kEstimators, kWhatWasLearned, "get_support get_feature_names_out get_feature_importance "
    "feature_importance get_score get_fscore"},
  {kEstimators, kConfigure, "set_params add compile set_output"},
  {kEstimators, kResetWeights, "set_weights load_weights"},

  // imbalanced-learn
  {kModelling, kOversampler, "SMOTE SMOTENC SMOTEN SVMSMOTE KMeansSMOTE BorderlineSMOTE ADASYN "
    "RandomOverSampler SMOTEENN SMOTETomek"},
  {kModelling, kUndersampler, "RandomUnderSampler NearMiss TomekLinks ClusterCentroids "
    "EditedNearestNeighbours RepeatedEditedNearestNeighbours AllKNN CondensedNearestNeighbour "
    "OneSidedSelection NeighbourhoodCleaningRule InstanceHardnessThreshold"},
  {kEstimators, kFitResample, "fit_resample fit_sample"},

  // category_encoders
  {kModelling, kSupervisedTransformer, "CatBoostEncoder LeaveOneOutEncoder WOEEncoder "
    "JamesSteinEncoder MEstimateEncoder GLMMEncoder QuantileEncoder SummaryEncoder MeanEncoder"},
  {kModelling, kTransformer, "CountEncoder"},
  {kModelling, kCategoryEncoder, "BinaryEncoder BaseNEncoder HelmertEncoder SumEncoder "
    "PolynomialEncoder BackwardDifferenceEncoder GrayEncoder RankHotEncoder"},
  {kModelling, kStateless, "HashingEncoder"},

  // XGBoost, LightGBM and CatBoost
  {kModelling, kModel, "XGBRanker LGBMRanker CatBoostRanker CatBoost"},
  {kModelling, kLabelledSet, "DMatrix QuantileDMatrix lightgbm.Dataset Pool"},
  {kModelling, kTrainBooster, "xgboost.train lightgbm.train catboost.train"},
  {kModelling, kCrossValidateBooster, "xgboost.cv lightgbm.cv catboost.cv"},
  {kModelling, kStopper, "early_stopping"},

  // Keras
  {kModelling, kNetwork, "Sequential keras.Model models.Model RandomSearch Hyperband"},
  {kModelling, kStopper, "EarlyStopping ModelCheckpoint"},
  {kModelling, kVectorizer, "text.Tokenizer TextVectorization"},
  {kModelling, kTransformer, "Normalization"},
  {kModelling, kImageGenerator, "ImageDataGenerator"},
  {kModelling, kKeep, "to_categorical pad_sequences img_to_array"},
  {kModelling, kLabelledSet, "from_tensor_slices TimeseriesGenerator"},
  {kModelling, kImageFolder, "image_dataset_from_directory text_dataset_from_directory"},
  {kEstimators, kItself, "get_best_models to cuda cpu"},
  {kEstimators, kBatches, "flow flow_from_dataframe flow_from_directory"},

  // statsmodels
  {kModelling, kLabelsFirstModel, "OLS WLS GLS GLM RLM Logit Probit MNLogit Poisson QuantReg "
    "ARIMA SARIMAX AutoReg ExponentialSmoothing SimpleExpSmoothing Holt"},
  {kModelling, kFormulaModel, "api.ols api.wls api.glm api.logit api.probit api.mnlogit "
    "api.poisson from_formula"},
  {kModelling, kKeep, "add_constant"},

  // Tuners call a function of the script's with settings that vary.
  {kModelling, kTuner, "fmin gp_minimize BayesianOptimization optimize.minimize minimize_scalar"},
  {kData, kTuner, "optimize"},

  // PyTorch
  {kModelling, kTorchNetwork, "nn.Module nn.Sequential nn.Linear"},
  {kModelling, kLoss, "CrossEntropyLoss NLLLoss BCELoss BCEWithLogitsLoss MSELoss L1Loss HuberLoss "
    "SmoothL1Loss"},
  {kModelling, kLossFunction, "functional.cross_entropy nll_loss binary_cross_entropy mse_loss l1_loss "
    "binary_cross_entropy_with_logits"},
  {kModelling, kLabelledSet, "TensorDataset DataLoader"},
  {kModelling, kRandomSplit, "random_split"},
  {kDataOnly, kToArray, "Tensor FloatTensor LongTensor as_tensor"},
  {kData, kBackward, "backward"},

  // Prophet and AutoGluon
  {kModelling, kFrameModel, "Prophet TabularPredictor"},

  // What is not followed: TensorFlow's own loops, trainers, Spark, and Polars' expressions.
  {kData, kNotFollowed, "apply_gradients randomSplit with_columns"},
  {kModelling, kNotFollowed, "GradientTape Trainer"},
});

struct Package {
  std::string_view names;
  std::optional<Shelf> shelf;  // None: it only draws or reports.
};

constexpr auto kPackages = std::to_array<Package>({
  {"math statistics random copy functools itertools collections os pathlib pickle json joblib glob "
   "time", kPython},
  {"numpy pandas scipy polars cudf cupy dask tensorflow torch", kData},
  {"sklearn imblearn category_encoders xgboost lightgbm catboost keras statsmodels", kModelling},
  {"matplotlib pylab seaborn plotly bokeh altair logging warnings IPython", std::nullopt},
});
// clang-format on

template <class Visit>
void each_word(std::string_view words, Visit visit) {
  for (const auto word : std::views::split(words, ' ')) {
    visit(std::string_view(word.begin(), word.end()));
  }
}

std::optional<Op> on_shelf(Shelf shelf, std::string_view name) {
  static const auto index = [] {
    std::array<std::unordered_map<std::string_view, Op>, static_cast<size_t>(kCount)> shelves;
    for (const Entry& entry : kEntries) {
      each_word(entry.names, [&](std::string_view word) {
        shelves.at(static_cast<size_t>(entry.shelf)).emplace(word, entry.op);
      });
    }
    return shelves;
  }();
  const auto& names = index.at(static_cast<size_t>(shelf));
  const auto found = names.find(name);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

const Package* package_of(std::string_view path) {
  static const auto index = [] {
    std::unordered_map<std::string_view, const Package*> packages;
    for (const Package& package : kPackages) {
      each_word(package.names, [&](std::string_view word) { packages.emplace(word, &package); });
    }
    return packages;
  }();
  const auto found = index.find(path.substr(0, path.find('.')));
  return found == index.end() ? nullptr : found->second;
}

std::optional<Op> by_last_names(Shelf shelf, std::string_view path) {
  const size_t dot = path.rfind('.');
  if (dot != std::string_view::npos && dot > 0) {
    if (const auto op = on_shelf(shelf, path.substr(path.rfind('.', dot - 1) + 1))) return op;
  }
  return on_shelf(shelf, path.substr(dot + 1));
}

std::optional<Op> by_ending(std::string_view path) {
  for (const auto* ending : {"Classifier", "Regressor", "Regression"}) {
    if (path.ends_with(ending)) return kModel;
  }
  if (path.ends_with("Scaler") || path.ends_with("Imputer")) return kTransformer;
  return std::nullopt;
}

}  // namespace

std::optional<Op> function_op(std::string_view path) {
  if (const auto builtin = on_shelf(kPython, path)) return builtin;
  const Package* package = package_of(path);
  if (package != nullptr && !package->shelf) return kShow;
  if (package != nullptr && package->shelf == kPython) return by_last_names(kPython, path);
  if (const auto op = by_last_names(kModelling, path)) return op;
  if (package != nullptr && package->shelf == kData) {
    if (const auto op = by_last_names(kDataOnly, path)) return op;
    if (const auto op = by_last_names(kData, path)) return op;
  }
  return by_ending(path);
}

std::optional<Op> data_method_op(std::string_view name) { return on_shelf(kData, name); }
std::optional<Op> estimator_method_op(std::string_view name) { return on_shelf(kEstimators, name); }
bool is_regressor(std::string_view name) {
  constexpr std::array kStems = {"Regress", "Ridge", "Lasso", "ElasticNet", "SVR", "OLS"};
  const auto has = [&](std::string_view stem) { return name.find(stem) != std::string_view::npos; };
  return std::ranges::any_of(kStems, has) && !has("Logistic") && !has("Classifier");
}

bool is_known_library(std::string_view path) { return package_of(path) != nullptr; }

std::optional<std::string_view> path_of_unbound(std::string_view name) {
  static const std::unordered_map<std::string_view, std::string_view> usual_aliases = {
      {"np", "numpy"},
      {"pd", "pandas"},
      {"plt", "matplotlib"},
      {"sns", "seaborn"},
      {"xgb", "xgboost"},
      {"lgb", "lightgbm"},
      {"tf", "tensorflow"},
      {"sm", "statsmodels.api"},
      {"metrics", "sklearn.metrics"},
      {"preprocessing", "sklearn.preprocessing"},
      {"model_selection", "sklearn.model_selection"},
      {"resample", "sklearn.utils.resample"},
      {"scale", "sklearn.preprocessing.scale"},
      {"shuffle", "sklearn.utils.shuffle"},
      {"read_csv", "pandas.read_csv"},
      {"DataFrame", "pandas.DataFrame"},
      {"concat", "pandas.concat"}};
  if (const auto alias = usual_aliases.find(name); alias != usual_aliases.end()) {
    return alias->second;
  }
  if (function_op(name) || is_known_library(name)) return name;
  return std::nullopt;
}

}  // namespace assay::code
