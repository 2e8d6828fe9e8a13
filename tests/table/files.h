#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "assay/base/error.h"
#include "assay/table/read.h"

namespace assay {

using Cells = std::vector<std::string>;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

// A folder that goes with its owner.
class Scratch {
 public:
  Scratch() {
    static int count = 0;
    folder_ = std::filesystem::temp_directory_path() /
              ("assay-table-" + std::to_string(getpid()) + "-" + std::to_string(count++));
    std::filesystem::create_directories(folder_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string folder() const { return folder_; }
  std::string write(const std::string& name, std::string_view bytes) const {
    const std::filesystem::path path = folder_ / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
  }

 private:
  std::filesystem::path folder_;
};

inline LoadedTable load(std::string_view bytes, const ReadOptions& options = {}) {
  return read_table(Scratch().write("data", bytes), options);
}

// "integer: 1|2|".
inline std::string show(const Column& column) {
  std::string shown = std::string(name_of(column.type())) + ": ";
  for (size_t row = 0; row < column.size(); ++row) shown += (row > 0 ? "|" : "") + column.text(row);
  return shown;
}

// "a integer: 1|2" for each column.
inline Cells show(const LoadedTable& loaded) {
  Cells shown;
  for (const Column& column : loaded.table.columns()) {
    shown.push_back(column.name() + " " + show(column));
  }
  return shown;
}

// "CODE message hint", or nothing if `work` throws no Error.
template <class Work>
std::string error_from(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.code() + " " + error.what() + " " + error.hint();
  }
  return {};
}

inline std::string refusal(std::string_view bytes, const ReadOptions& options = {}) {
  return error_from([&] { load(bytes, options); });
}

inline auto is_error(const std::string& code, const std::string& part) {
  return AllOf(StartsWith(code + " "), HasSubstr(part));
}

// A comma-separated file with these cells in its first column, "x".
inline std::string file_of(const Cells& cells) {
  std::string text = "x,tag\n";
  for (const std::string& cell : cells) text += '"' + cell + "\",t\n";
  return text;
}

inline std::string read_cells(const Cells& cells, const ReadOptions& options = {}) {
  return show(load(file_of(cells), options).table.column(0));
}

inline Cells notes_on(const Cells& cells) { return load(file_of(cells)).notes; }

// `row` again and again, until it fills more than two of the reader's blocks.
inline std::string many(std::string_view row) {
  std::string text;
  while (text.size() < 2'200'000) text += row;
  return text;
}

}  // namespace assay
