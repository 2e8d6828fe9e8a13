#include "assay/code/input/load.h"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/code/input/ipython.h"
#include "assay/code/input/walk.h"

namespace assay::input {
namespace {

constexpr const char* kNoPython = "NO_PYTHON";

struct FileReading {
  Script script;
  FileLines file_lines{};
  std::vector<NotChecked> not_checked{};
  std::string sha256{};
  std::optional<Error> failure{};
};

CodeCell read_whole_script(TextFile& file) {
  std::string bytes;
  for (std::string_view more = file.pending(); !more.empty(); more = file.pending()) {
    check_python_size(bytes.append(more).size());
    file.consume(more.size());
  }
  return {0, as_plain_text(bytes)};
}

void read_cells(const std::string& path, FileReading& reading) {
  TextFile file(path);
  const std::string_view start = trim(file.pending());
  if (path == "-" && start.empty()) throw Error("EMPTY_FILE", "It is empty.");
  // Read as Python, a piped notebook would be one harmless dictionary, and pass.
  if (path == "-" ? start.starts_with('{') : is_notebook_name(path)) {
    Notebook notebook = read_notebook(file);
    if (!notebook.other_language.empty()) {
      throw Error(kNoPython,
                  fmt::format("Its language is {}, not Python.", quote(notebook.other_language)));
    }
    reading.script.cells = std::move(notebook.cells);
    reading.file_lines = std::move(notebook.file_lines);
  } else {
    reading.script.cells.push_back(read_whole_script(file));
  }
  reading.sha256 = file.sha256();
}

FileReading read_found_file(const FoundFile& found) {
  FileReading reading{{found.path == "-" ? "stdin" : found.path}};
  try {
    if (!found.fault.empty()) throw Error("UNREADABLE_FILE", found.fault);
    read_cells(found.path, reading);
  } catch (const Error& error) {
    reading.failure = error;
  }
  for (CodeCell& cell : reading.script.cells) {
    std::ranges::move(remove_ipython_syntax(cell, reading.script.path),
                      std::back_inserter(reading.not_checked));
  }
  return reading;
}

[[noreturn]] void refuse_for_want_of_python(std::span<const std::string> paths,
                                            std::span<const FileReading> readings) {
  const std::optional<Error> failure = readings.empty() ? std::nullopt : readings.front().failure;
  if (!failure) {
    throw Error(kNoPython, fmt::format("There is no .py or .ipynb file in {}.", quote_all(paths)),
                "What .gitignore lists and virtual environments are skipped. A file that is named "
                "is always read.");
  }
  const std::string others =
      readings.size() == 1
          ? ""
          : fmt::format(" Nor can {}.", count_of(readings.size() - 1, "other file"));
  throw Error(failure->code(),
              fmt::format("'{}' cannot be checked. {}{}", readings.front().script.path,
                          failure->what(), others),
              failure->hint());
}

}  // namespace

size_t LoadedScripts::file_line_of(const Location& location) const {
  const auto notebook = notebooks.find(location.file);
  if (notebook == notebooks.end()) return 0;
  const auto cell = notebook->second.find(location.cell);
  if (cell == notebook->second.end()) return 0;
  return cell->second.at(std::clamp<size_t>(location.line, 1, cell->second.size()) - 1);
}

LoadedScripts load_scripts(std::span<const std::string> paths) {
  if (paths.empty()) throw Error(kNoPython, "No script, notebook or folder was named.");
  const std::vector<FoundFile> found = find_python_files(paths);
  std::vector<FileReading> readings(found.size());
  parallel_for(found.size(), [&](size_t i) { readings[i] = read_found_file(found[i]); });

  LoadedScripts loaded;
  for (const FoundFile& file : found) loaded.files.push_back(file.path);
  std::string hashes;
  for (FileReading& reading : readings) {
    if (const std::optional<Error>& failure = reading.failure) {
      loaded.not_checked.push_back(
          {reading.script.path,
           std::string(trim(fmt::format("{} {}", failure->what(), failure->hint())))});
      loaded.complete = loaded.complete && failure->code() == kNoPython;
      continue;
    }
    std::ranges::move(reading.not_checked, std::back_inserter(loaded.not_checked));
    if (!reading.file_lines.empty()) {
      loaded.notebooks[reading.script.path] = std::move(reading.file_lines);
    }
    loaded.scripts.push_back(std::move(reading.script));
    hashes += reading.sha256 + '\n';
  }
  if (loaded.scripts.empty()) refuse_for_want_of_python(paths, readings);
  loaded.sha256 = loaded.scripts.size() == 1 ? std::string(trim(hashes)) : sha256(hashes);
  return loaded;
}

}  // namespace assay::input
