#include "cli/console.h"

#include <cmath>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <tuple>
#include <type_traits>

#include <fmt/core.h>
#include <unistd.h>

namespace assay::cli {
namespace {

constexpr std::string_view kEraseLine = "\r\033[K";

bool write_all(std::string_view text, std::FILE* stream) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
         std::fflush(stream) == 0;
}

// Rendered beforehand, since a signal handler may only write and exit.
struct LastWords {
  std::string out;
  std::string err;
} last_words;

extern "C" void on_interrupt(int /*signal*/) {
  std::ignore = write(STDERR_FILENO, last_words.err.data(), last_words.err.size());
  std::ignore = write(STDOUT_FILENO, last_words.out.data(), last_words.out.size());
  _exit(static_cast<int>(ExitCode::kCouldNotRun));
}

void handle_interrupts(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handler);
}

std::string describe_seconds(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  return fmt::format("{:.0f} min", seconds / 60);
}

template <class Result>
void show_result(const Result& result, const Console& console) {
  if (console.format == Format::kText) {
    if (!console.quiet) print(render_text(result));
    return;
  }
  if (console.format == Format::kMarkdown) {
    print(render_markdown(result));
    return;
  }
  if (!console.quiet) write_all(render_text(result), stderr);
  if constexpr (std::is_same_v<Result, Report>) {
    print(console.format == Format::kSarif ? render_sarif(result) : render_json(result));
  } else {
    print(render_json(result));
  }
}

}  // namespace

void print(std::string_view text) {
  // Once the result has begun, an interruption must not add a second document.
  if (!last_words.out.empty()) handle_interrupts(SIG_DFL);
  if (write_all(text, stdout)) return;
  throw Error("CANNOT_WRITE", fmt::format("Cannot write to standard output: {}.",
                                          std::generic_category().message(errno)));
}

void Console::require_writable_files() const {
  if (!html.empty() && html == manifest)
    throw Error("BAD_OPTION", "The page and the manifest need a file each.");
  for (const std::string& path : {html, manifest}) {
    if (!path.empty()) require_writable(path);
  }
}

ExitCode Console::show(const Report& report) const {
  if (!html.empty()) save_output(html, render_html(report), report);
  if (!manifest.empty()) save_output(manifest, render_manifest(report), report);
  show_result(report, *this);
  if (!html.empty() && !quiet) write_all(render_note("Wrote " + html), stderr);
  return exit_code(report, fail_on);
}

ExitCode Console::show(const Explanation& explanation) const {
  show_result(explanation, *this);
  return ExitCode::kGateHeld;
}

void Console::show(const Diff& diff) const { show_result(diff, *this); }

void Console::say(std::string_view text) const {
  if (quiet) return;
  if (format == Format::kText) {
    print(text);
  } else {
    write_all(text, stderr);
  }
}

ExitCode Console::show(const Profile& profile) const {
  show_result(profile, *this);
  return ExitCode::kGateHeld;
}

ExitCode Console::show(std::span<const Rule* const> rules) const {
  show_result(rules, *this);
  return ExitCode::kGateHeld;
}

ExitCode Console::show(const Error& error) const {
  write_all(render_text(error), stderr);
  if (format == Format::kJson) write_all(render_json(error), stdout);
  return ExitCode::kCouldNotRun;
}

void Console::exit_on_interrupt() const {
  const Error error("INTERRUPTED", "Interrupted before there was a result.");
  last_words.err = std::string(isatty(STDERR_FILENO) != 0 ? kEraseLine : "") + render_text(error);
  last_words.out = format == Format::kJson ? render_json(error) : "";
  handle_interrupts(on_interrupt);
}

ProgressLine::ProgressLine(const Console& console)
    : enabled_(!console.quiet && isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
  if (drawn_) write_all(kEraseLine, stderr);
}

void ProgressLine::update(std::string_view stage, double fraction) {
  if (!enabled_) return;
  const Clock::time_point now = Clock::now();
  if (fraction == 0) stage_start_ = now;
  if (now < next_draw_ || fraction == 0) return;
  next_draw_ = now + std::chrono::milliseconds(200);
  const double spent = std::chrono::duration<double>(now - stage_start_).count();
  write_all(fmt::format("{}{}: {:.0f}%, {} left in this step", kEraseLine, stage, 100 * fraction,
                        describe_seconds(spent * (1 - fraction) / fraction)),
            stderr);
  drawn_ = true;
}

}  // namespace assay::cli
