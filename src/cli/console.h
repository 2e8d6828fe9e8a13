#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "assay/api/output.h"

namespace assay::cli {

enum class Format { kText, kJson, kSarif, kMarkdown };

// Where a command's words go. With a machine format, standard output gets exactly one document and
// everything else goes to standard error.
struct Console {
  Format format = Format::kText;
  bool quiet = false;
  FailOn fail_on = FailOn::kBlock;
  std::string html{};  // Paths; empty for none.
  std::string manifest{};

  void require_writable_files() const;

  ExitCode show(const Report& report) const;
  ExitCode show(const Explanation& explanation) const;
  void show(const Diff& diff) const;
  ExitCode show(const Profile& profile) const;
  ExitCode show(std::span<const Rule* const> rules) const;
  ExitCode show(const Error& error) const;

  // Words around the text report, which go where it goes.
  void say(std::string_view text) const;

  // From here on, Ctrl-C ends the process at once, as an error.
  void exit_on_interrupt() const;
};

// Writes to standard output. Throws Error if it cannot.
void print(std::string_view text);

// One line on a terminal, redrawn as a stage advances and erased at the end.
class ProgressLine {
 public:
  explicit ProgressLine(const Console& console);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(std::string_view stage, double fraction);

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  bool drawn_ = false;
  Clock::time_point stage_start_ = Clock::now();
  Clock::time_point next_draw_ = Clock::now() + std::chrono::milliseconds(500);
};

}  // namespace assay::cli
