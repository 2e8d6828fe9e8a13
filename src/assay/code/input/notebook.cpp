#include "assay/code/input/notebook.h"

#include <utility>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/code/input/json_stream.h"

namespace assay::input {
namespace {

bool is_python_language(std::string_view language) {
  const std::string name = lower_ascii(language);
  return name.find("python") != std::string::npos || name.starts_with("pyspark");
}

struct CellSource {
  std::string text;
  std::vector<uint32_t> file_lines;
};

class NotebookReader {
 public:
  explicit NotebookReader(TextFile& file) : json_(file) {}

  Notebook read() {
    json_.each_member([&](const std::string& key) {
      if (key == "metadata") {
        read_metadata();
      } else if (key == "worksheets") {
        json_.each_item([&] { read_worksheet(); });
      } else {
        read_if_cells(key);
      }
    });
    json_.expect_end();
    if (!has_cells_) throw Error("BAD_NOTEBOOK", "It is JSON, but has no list of cells.");
    const std::string& language = language_.empty() ? kernel_language_ : language_;
    if (!is_python_language(language)) notebook_.other_language = language;
    return std::move(notebook_);
  }

 private:
  void read_text_into(std::string& text) {
    if (json_.peek() == '"') {
      text = json_.read_string();
    } else {
      json_.skip_value();
    }
  }

  void read_member_into(std::string_view wanted, std::string& text) {
    if (json_.peek() != '{') {
      json_.skip_value();
      return;
    }
    json_.each_member(
        [&](const std::string& key) { key == wanted ? read_text_into(text) : json_.skip_value(); });
  }

  void read_metadata() {
    if (json_.peek() != '{') {
      json_.skip_value();
      return;
    }
    json_.each_member([&](const std::string& key) {
      if (key == "language_info") {
        read_member_into("name", language_);
      } else if (key == "kernelspec") {
        read_member_into("language", kernel_language_);
      } else if (key == "language") {
        read_text_into(kernel_language_);
      } else {
        json_.skip_value();
      }
    });
  }

  void read_worksheet() {
    json_.each_member([&](const std::string& key) { read_if_cells(key); });
  }

  void read_if_cells(std::string_view key) {
    if (key != "cells") {
      json_.skip_value();
      return;
    }
    has_cells_ = true;
    json_.each_item([&] { read_cell(); });
  }

  void read_cell() {
    ++cell_count_;
    std::string type = "code";
    CellSource source;
    json_.each_member([&](const std::string& key) {
      if (key == "cell_type") {
        type = json_.read_string();
      } else if (type == "code" && (key == "source" || key == "input")) {
        source = read_source(key == "input");
      } else if (key == "language" && kernel_language_.empty()) {
        read_text_into(kernel_language_);
      } else {
        json_.skip_value();
      }
    });
    if (type != "code" || trim(source.text).empty()) return;
    python_bytes_ += source.text.size();
    notebook_.cells.push_back({cell_count_, std::move(source.text)});
    notebook_.file_lines[cell_count_] = std::move(source.file_lines);
  }

  // In early files of format 3, the strings of a list are lines without their ends.
  CellSource read_source(bool is_format_3) {
    CellSource source;
    bool lacks_line_ends = false;
    bool is_first = true;
    const auto read_piece = [&] {
      std::string piece = as_plain_text(json_.read_string());
      if (lacks_line_ends) piece.insert(0, 1, '\n');
      if (std::exchange(is_first, false)) lacks_line_ends = is_format_3 && !piece.ends_with('\n');
      check_python_size(python_bytes_ + source.text.size() + piece.size());
      for (const char c : piece) {
        if (source.text.empty() || source.text.back() == '\n') {
          source.file_lines.push_back(static_cast<uint32_t>(json_.line()));
        }
        source.text += c;
      }
    };
    json_.peek() == '[' ? json_.each_item(read_piece) : read_piece();
    return source;
  }

  JsonStream json_;
  Notebook notebook_;
  size_t cell_count_ = 0;
  size_t python_bytes_ = 0;
  bool has_cells_ = false;
  std::string language_;  // What the kernel last said of itself, which wins over its description.
  std::string kernel_language_;
};

}  // namespace

Notebook read_notebook(TextFile& file) {
  if (file.pending().empty()) throw Error("BAD_NOTEBOOK", "It is empty.");
  return NotebookReader(file).read();
}

}  // namespace assay::input
