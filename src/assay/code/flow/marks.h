#pragma once

// What has flowed into a value: columns, statistics, later rows, predictions.

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "assay/code/flow/rows.h"

namespace assay::code {

struct Columns;
using ColumnsPtr = std::shared_ptr<const Columns>;

struct Mark {
  enum class Kind : uint8_t {
    kColumn,      // A column of a source, or one made at `site`.
    kStatistic,   // Computed by hand from `rows`.
    kFitted,      // A transformer or a model learned it from `rows`.
    kVocabulary,  // An encoder took only the list of categories from `rows`.
    kCopies,      // `rows` were repeated, or new ones were made in their likeness.
    kLaterRows,   // A negative shift or a centred window.
    kBackfill,    // Or another step that takes from later rows, if the rows are in order of time.
    kEarlierRows,
    kDate,
    kTuning,  // A search chose it on `rows`.
    kPrediction,
    kScore,
    kForward,  // The output of a PyTorch network.
  };

  Kind kind;
  const Node* site = nullptr;
  std::string name{};  // Of the column, or of what was called.
  Rows rows = nullptr;
  uint32_t table = 0;  // Of a source's column.
  size_t trial = 0;    // Of a prediction or a score. Of a forward pass, its own number.
  double lead = 0;     // How many rows ahead it reaches, if that is known.
  bool supervised = false;
  bool is_by_group = false;  // The keys are the named columns of `inputs`.
  bool is_of_a_model = false;
  ColumnsPtr inputs{};            // What a statistic or a made column is of; a fit's labels.
  Variation of_one_turn{};        // It is of one turn's own rows: a sample, a window, a file.
  Rows confined_to = nullptr;     // It has touched only these rows of the value.
  std::optional<Side> through{};  // It has only chosen rows, by this filter.
  uint32_t id = 0;

  bool is_learned() const { return kind == Kind::kStatistic || kind == Kind::kFitted; }
};

struct Held {
  const Mark* mark;
  bool certain;  // False once columns were picked in a way that we cannot follow.
};

// A set, in the order in which the marks were made. Copies share their memory.
class Marks {
 public:
  Marks() = default;
  explicit Marks(const Mark* mark) : Marks(std::vector<Held>{{mark, true}}) {}

  static Marks united(std::span<const Marks* const> sets);

  void add(const Marks& more);
  void add(const Mark* mark) { add(Marks(mark)); }
  bool has(const Mark* mark) const;
  bool has(Mark::Kind kind) const { return first(kind) != nullptr; }
  const Mark* first(Mark::Kind kind) const;
  const Mark* last() const { return empty() ? nullptr : held_->back().mark; }
  // Less the columns, and none for certain.
  Marks doubtful() const;

  template <class Test>
  Marks where(Test test) const {
    const auto passes = [&](const Held& one) { return test(*one.mark); };
    if (std::all_of(begin(), end(), passes)) return *this;
    std::vector<Held> kept;
    std::copy_if(begin(), end(), std::back_inserter(kept), passes);
    return Marks(std::move(kept));
  }
  Marks only(Mark::Kind kind) const;
  Marks without(Mark::Kind kind) const;
  Marks shared_with(const Marks& other) const;

  bool empty() const { return held_ == nullptr; }
  size_t size() const { return empty() ? 0 : held_->size(); }
  const Held* begin() const { return empty() ? nullptr : held_->data(); }
  const Held* end() const { return begin() + size(); }

 private:
  explicit Marks(std::vector<Held> held);
  static Marks without_repeats(std::vector<Held> sorted);
  bool includes(const Marks& other) const;

  std::shared_ptr<const std::vector<Held>> held_;
};

}  // namespace assay::code
