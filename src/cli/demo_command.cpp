#include <cstdlib>
#include <filesystem>
#include <memory>

#include <fmt/core.h>

#include "assay/api/demo.h"
#include "cli/commands.h"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;

// The user's folder, or else one of our own that goes when this does.
class DemoFolder {
 public:
  explicit DemoFolder(const std::string& chosen) : path_(chosen), kept_(!chosen.empty()) {
    std::error_code error;
    if (kept_) {
      fs::create_directories(path_, error);
    } else {
      path_ = fs::temp_directory_path(error) / "assay-demo-XXXXXX";
      if (!error && mkdtemp(path_.data()) == nullptr) error.assign(errno, std::generic_category());
    }
    if (error)
      throw Error("CANNOT_WRITE",
                  fmt::format("Cannot make the folder {}: {}.", quote(path_), error.message()));
  }
  DemoFolder(const DemoFolder&) = delete;
  DemoFolder& operator=(const DemoFolder&) = delete;
  ~DemoFolder() {
    std::error_code ignored;
    if (!kept_) fs::remove_all(path_, ignored);
  }

  std::string path_of(std::string_view name) const { return fs::path(path_) / name; }

  // A file of the same name may be the user's own work.
  void write(const std::vector<std::pair<std::string_view, std::string>>& files) const {
    for (const auto& [name, bytes] : files) {
      const std::string path = path_of(name);
      if (!fs::exists(path) || (fs::file_size(path) == bytes.size() &&
                                read_file(path, bytes.size(), "the file", "CANNOT_WRITE") == bytes))
        continue;
      throw Error("FILE_EXISTS", quote(path) + " exists, and was left as it is.",
                  "Name another folder.");
    }
    for (const auto& [name, bytes] : files) write_file(path_of(name), bytes);
  }

 private:
  std::string path_;
  bool kept_;
};

ExitCode run_demo(const std::string& out, const Console& console) {
  const DemoFolder folder(out);
  folder.write({{"assay.yml", demo_config()}, {kDemoTableName, demo_table()}});
  const Report report = run_audit({.input = {.config = folder.path_of("assay.yml")}});
  if (!out.empty())
    folder.write({{"audit.json", render_json(report)}, {"report.html", render_html(report)}});
  console.say(
      "An audit of a generated table of customers. Its config forbids 'retention_calls'.\n"
      "A second leak was planted and not declared.\n\n");
  console.show(report);
  console.say(
      "\nNext, on a table of your own:\n  assay audit TABLE --target COLUMN\n  assay init --data "
      "TABLE\n");
  console.say(
      out.empty()
          ? "Or keep these files, with the HTML report:\n  assay demo --out demo\n"
          : render_note(
                fmt::format("Or open {}, and in that folder:", folder.path_of("report.html"))) +
                "  assay explain survey_stars --json audit.json\n  assay audit --tier certify\n");
  return ExitCode::kGateHeld;
}

}  // namespace

void add_demo_command(CLI::App& app, Console& console, Action& action) {
  CLI::App& command = *app.add_subcommand("demo", "Audit a generated table with two leaks");
  const auto out = std::make_shared<std::string>();
  command.add_option("--out", *out, "Keep the table, its config and the reports in this folder")
      ->type_name("DIR");
  add_format_options(command, console);
  command.footer("Example:\n  assay demo --out demo");
  command.callback(
      [out, &action] { action = [out](const Console& shown) { return run_demo(*out, shown); }; });
}

}  // namespace assay::cli
