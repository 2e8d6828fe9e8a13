#include "assay/code/flow/naming.h"

#include <algorithm>
#include <array>

#include "assay/base/name_words.h"

namespace assay::code {
namespace {

// Past this, a string is data or documentation.
constexpr size_t kLongestLabel = 400;

template <size_t kCount>
bool has_stem(const NameWords& name, const std::array<std::string_view, kCount>& stems) {
  return std::ranges::any_of(name.words(), [&](const std::string& word) {
    return std::ranges::any_of(stems,
                               [&](auto stem) { return word.find(stem) != std::string::npos; });
  });
}

bool says_train(const NameWords& name) {
  static constexpr auto kStems =
      std::to_array<std::string_view>({"train", "entrena", "treino", "apprentissage", "обуч",
                                       "训练", "訓練", "学習", "훈련", "학습"});
  if (name.has("trained,pretrained,retrained,constraint,constraints,trainer")) return false;
  return has_stem(name, kStems) || name.has("tr,trn,xtr,ytr");
}

bool says_validation(const NameWords& name) {
  return name.has("val,valid,validation,validate,vld,va,dev,xval,yval,xvalid,yvalid,xva");
}

bool says_test(const NameWords& name) {
  static constexpr auto kStems =
      std::to_array<std::string_view>({"test", "тест", "测试", "テスト"});
  return (has_stem(name, kStems) && !name.has("latest,greatest,fastest,shortest,contest")) ||
         name.has("te,tst,xte,yte,holdout,hold out,held out,heldout,unseen,oos,out of sample");
}

}  // namespace

Called part_named_by(std::string_view words) {
  const NameWords name(words.substr(0, kLongestLabel));
  const bool held_out = says_test(name) || says_validation(name);
  if (says_train(name)) return held_out ? Called::kNothing : Called::kTrain;
  if (!held_out) return Called::kNothing;
  return says_test(name) ? Called::kTest : Called::kValidation;
}

void Claims::read(std::string_view words) {
  if (words.size() > kLongestLabel) return;
  const NameWords name(words);
  in_sample |= says_train(name) ||
               name.has("in sample,insample,resubstitution,apparent,goodness of fit,fitted values");
  held_out |= says_test(name) || says_validation(name) || name.has("generalisation,generalization");
}

void Claims::add(Claims other) {
  in_sample |= other.in_sample;
  held_out |= other.held_out;
}

bool names_columns(std::string_view words) {
  static constexpr auto kStems = std::to_array<std::string_view>(
      {"col", "feat", "var", "predictor", "field", "attrib", "target", "label"});
  return has_stem(NameWords(words), kStems);
}

bool names_labels(std::string_view words) {
  return NameWords(words).has("y,ytrain,ytest,yval,ytr,yte,label,labels,target,targets");
}

bool names_a_metric(std::string_view words) {
  return NameWords(words).has(
      "score,scores,error,loss,logloss,accuracy,acc,auc,roc,gini,rmse,rmsle,mse,mae,mape,smape,"
      "metric,metrics,precision,recall,confusion,kappa,evaluate");
}

bool names_a_split(std::string_view words) {
  return NameWords(words).has("split,fold,kfold,set,subset,part,partition,source") ||
         part_named_by(words) != Called::kNothing;
}

bool names_an_id(std::string_view words) { return NameWords(words).ends_with("id,index,key,uuid"); }

bool names_a_time(std::string_view words) {
  return NameWords(words).has("date,dates,datetime,time,timestamp,ts,day,week,month,year,period");
}

bool names_a_run_option(std::string_view keyword) {
  return NameWords(keyword).has("random state,seed,verbose,verbosity,silent,jobs,nthread,name");
}

}  // namespace assay::code
