#pragma once

// What a Python value is to us. Whatever is not known to be something else is Data.

#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "assay/code/flow/columns.h"
#include "assay/code/flow/naming.h"
#include "assay/code/flow/variation.h"
#include "assay/code/library/table.h"

namespace assay::code {

struct Object;
using Value = Object*;

// A table, an array, a column, or something computed from them.
struct Data {
  // Where several meet in an operation, the result has the rows of the greatest.
  enum class Shape : uint8_t { kStatistic, kMadeUp, kSummaryTable, kOneRow, kRows };

  Rows rows;
  ColumnsPtr columns;
  Shape shape = Shape::kRows;
  Called called = Called::kNothing;

  // What it is.
  bool is_frame = false;  // A pandas DataFrame, for certain.
  bool is_list = false;   // Python's, so that `+` puts two end to end.
  bool is_simulated = false;
  bool is_in_time = false;        // It was read or sorted with dates.
  bool is_distinct = false;       // The distinct values of a column, such as ids.
  bool is_window = false;         // A slice that moves with a loop.
  bool is_part_of_a_row = false;  // Such as a word of one text.
  bool is_filled_piecewise = false;
  bool is_error = false;    // Of predictions against their labels.
  bool of_missing = false;  // It only tells which cells are missing.
  bool negated = false;     // It was just given a minus sign.

  // What its next statistic is over.
  bool windowed = false;
  ColumnsPtr grouped_by{};

  // As a mask: the rows for which it is true, and whether it goes by an id that copies share.
  std::optional<Side> mask{};
  bool keeps_copies_together = false;

  // As a DMatrix, a loader or the like, whose labels may be out of sight.
  bool has_own_labels = false;
  Value labels = nullptr;

  // As a column: its frame, which a change in place reaches.
  Value frame = nullptr;
  std::string_view column{};

  Value arguments =
      nullptr;  // The tables that were given to the unknown function that returned it.
  const Node* picked_at = nullptr;  // The line that last chose its columns.
  const Node* shuffled_at = nullptr;
  Print order = 0;  // 0 until it is shuffled.

  bool is_summary() const { return shape == Shape::kStatistic || shape == Shape::kSummaryTable; }
};

struct None {};

struct Number {
  std::optional<double> value{};
  Rows length_of = nullptr;
  bool is_scaled = false;         // Such as 0.8 of a length, or where the nth batch starts.
  std::optional<double> share{};  // Of the length, if that is known.
  bool negated = false;           // Of one whose value is not known.
};

struct Text {
  std::optional<std::string_view> value{};
  Marks chosen_by{};  // The statistics that picked this name.
};

// Past this, a list is data, and its first items stand for the rest.
inline constexpr size_t kLongestList = 2000;

// If not exact, each item stands for any number like it.
struct List {
  std::vector<Value> items{};
  bool exact = true;
};

struct Dict {
  std::vector<std::pair<Value, Value>> entries{};
  bool exact = true;
};

struct Slice {
  Value start = nullptr;
  Value stop = nullptr;
  Value step = nullptr;
};

// Names of columns, such as `df.columns`.
struct Names {
  ColumnsPtr of{};  // Null if we cannot tell which.
  Marks marks{};    // What chose them.
};

// Something imported, by its dotted name.
struct Symbol {
  std::string_view path;
};

// The variables of a module, a call, a class or an instance.
struct Scope {
  Scope* outer = nullptr;
  std::unordered_map<std::string_view, Value> variables{};
  std::vector<std::string_view> declared_outer{};  // By `global` or `nonlocal`.
  std::vector<Value> bases{};                      // Of a class; an instance has its class.
  bool is_local = false;
  uint32_t age = 0;
};

struct Variable {
  Value value = nullptr;
  bool is_local = false;
};

struct Function {
  const Node* node;
  Scope* closure;
  std::vector<Value> defaults{};  // One a parameter; null for none.
  Value owner = nullptr;          // The class of a method.
};

struct Namespace {
  enum class Kind : uint8_t { kModule, kClass, kInstance };

  Kind kind;
  Scope* scope;
};

struct Partial {
  Value function;
  std::vector<Value> positional{};
  std::vector<std::pair<std::string_view, Value>> keywords{};
};

// A method that is not yet called, or `.loc` and `.iloc`.
struct Method {
  Value receiver;
  std::string_view name;
  Value function = nullptr;  // If it is the script's own.
};

struct Step {
  std::string_view name{};
  Value estimator;
  Value columns = nullptr;  // Those that it takes, in a column transformer.
};

// An object of a library: a model, a transformer, a splitter, a callback.
struct Estimator {
  Op role;
  std::string_view name{};
  const Node* made_at = nullptr;
  Print settings = 0;
  Variation settings_vary{};
  bool stops_early = false;
  bool shuffles = false;
  bool works_in_place = false;
  bool learns_statistics = false;  // Of an image generator.
  uint32_t cuts_before = 0;        // How many there were when its weights were last new.
  std::vector<Step> steps{};
  Value features = nullptr;  // Given to the constructor, as in statsmodels.
  Value labels = nullptr;
  Value formula_columns = nullptr;
  Value function = nullptr;  // Of a FunctionTransformer.
  Value splitter = nullptr;  // Of a search.
  Value best = nullptr;
  const Mark* tuned_on = nullptr;
  Marks layers{};  // What a network's layers learned before they were put in it.
  const Mark* learned = nullptr;
  std::optional<size_t> fit{};
  std::optional<size_t> search{};  // The trial behind its best score.
};

// What `splitter.split(X)` yields.
struct Folds {
  Rows rows;
  const Cut* cut;
};

using Content = std::variant<None, Number, Text, List, Dict, Slice, Names, Symbol, Variable,
                             Function, Namespace, Partial, Method, Estimator, Folds, Data>;

struct Object {
  Content content;
  Print print = 0;
  Variation varies{};
  uint32_t age = 0;  // Its place in the order of making.
};

template <class Kind>
const Kind* as(const Object* value) {
  return value == nullptr ? nullptr : std::get_if<Kind>(&value->content);
}

template <class Kind>
bool is(const Object* value) {
  return as<Kind>(value) != nullptr;
}

inline std::optional<double> number_in(const Object* value) {
  const auto* number = as<Number>(value);
  return number == nullptr ? std::nullopt : number->value;
}

inline std::optional<std::string_view> text_in(const Object* value) {
  const Text* text = as<Text>(value);
  return text == nullptr ? std::nullopt : text->value;
}

// Of a module, a class or an instance, or of their bases. Null if there is none.
Value member(Value object, std::string_view name);
Value value_in(const Scope& scope, std::string_view name);

// Null if it cannot be told, or if there is no value.
std::optional<bool> truth_of(const Object* value);

// The strings of a string or of a list of them. Null if any is not known.
std::optional<std::vector<std::string>> texts_in(const Object* value);

}  // namespace assay::code
