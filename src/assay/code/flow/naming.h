#pragma once

// What the author's own words say: `X_test`, "Training accuracy".

#include <cstdint>
#include <string_view>

namespace assay::code {

enum class Called : uint8_t { kNothing, kTrain, kValidation, kTest };

// kNothing for words that name several parts, such as `train_test`.
Called part_named_by(std::string_view words);
inline bool is_held_out(Called called) { return called >= Called::kValidation; }

struct Claims {
  bool in_sample = false;  // Of the training rows, or of all rows.
  bool held_out = false;

  void read(std::string_view words);
  void add(Claims other);
};

bool names_columns(std::string_view words);
bool names_labels(std::string_view words);
bool names_a_metric(std::string_view words);
bool names_a_split(std::string_view words);
bool names_an_id(std::string_view words);
bool names_a_time(std::string_view words);
// An argument that changes how a model is run, not which model it is.
bool names_a_run_option(std::string_view keyword);

}  // namespace assay::code
