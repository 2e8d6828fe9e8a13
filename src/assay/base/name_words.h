#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

// A name as lower-case words, so that "postcode" is not taken for "post".
class NameWords {
 public:
  // Words end at punctuation, at a change to or from digits, and where camelCase turns.
  explicit NameWords(std::string_view name = {});

  std::span<const std::string> words() const { return words_; }

  // `phrases` are between commas, and each is whole words in a row: "dob,date of birth".
  bool has(std::string_view phrases) const;
  bool ends_with(std::string_view phrases) const;

 private:
  std::vector<std::string> words_;
  std::string spaced_ = " ";
};

}  // namespace assay
