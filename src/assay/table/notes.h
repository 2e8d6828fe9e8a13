#pragma once

#include <string>
#include <vector>

namespace assay {

// Sentences for the report. Remarks on columns that share a pattern become one sentence, so a wide
// table has no more notes than a narrow one. A note points to a cell and never quotes it: the cell
// may be personal data.
class Notes {
 public:
  void add(std::string sentence);
  // "{}" in `pattern` stands for the columns. The first column's `example` is shown.
  void add(std::string pattern, std::string column, std::string example = {});
  void append(const Notes& other);

  std::vector<std::string> sentences() const;

 private:
  struct Note {
    std::string pattern;
    std::vector<std::string> columns{};
    std::string example{};
  };

  void merge(Note note);

  std::vector<Note> notes_;
};

}  // namespace assay
