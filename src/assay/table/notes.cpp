#include "assay/table/notes.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "assay/base/text.h"

namespace assay {

void Notes::add(std::string sentence) { merge({std::move(sentence)}); }

void Notes::add(std::string pattern, std::string column, std::string example) {
  merge({std::move(pattern), {std::move(column)}, std::move(example)});
}

void Notes::append(const Notes& other) {
  for (const Note& note : other.notes_) merge(note);
}

void Notes::merge(Note note) {
  const auto same = std::ranges::find(notes_, note.pattern, &Note::pattern);
  if (same == notes_.end()) {
    notes_.push_back(std::move(note));
  } else {
    same->columns.insert(same->columns.end(), note.columns.begin(), note.columns.end());
  }
}

std::vector<std::string> Notes::sentences() const {
  std::vector<std::string> sentences;
  for (const Note& note : notes_) {
    std::string sentence = note.pattern;
    if (!note.columns.empty()) sentence.replace(sentence.rfind("{}"), 2, quote_all(note.columns));
    if (!note.example.empty()) {
      const std::string where = note.columns.size() > 1 ? quote(note.columns[0]) + " has " : "";
      sentence.insert(sentence.size() - 1, fmt::format(" ({}{})", where, note.example));
    }
    sentences.push_back(std::move(sentence));
  }
  return sentences;
}

}  // namespace assay
