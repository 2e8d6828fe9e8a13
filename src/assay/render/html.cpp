#include "assay/render/html.h"

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/render/advice.h"
#include "assay/render/html/audit/sections.h"

namespace assay {
namespace {

std::string_view kind_of_page(const Report& report) {
  if (report.code) return "Code audit";
  return report.audit ? "Leakage audit" : "Leakage scan";
}

std::string subject_of_page(const Report& report) {
  if (report.code) return count_of(report.code->files, "file");
  return fmt::format("{}, target {}", count_of(report.data.rows, "row"), quote(report.data.target));
}

}  // namespace

std::string render_html(const Report& report) {
  const std::string_view kind = kind_of_page(report);
  html::Page page{.title = fmt::format("{}: {}", kind, verdict_in_plain_words(report)),
                  .subject = html::prose(fmt::format("{} of {}", kind, subject_of_page(report))),
                  .opening = html::opening_of(report),
                  .sections = {},
                  .footer = fmt::format("Made by Assay {}.", report.provenance.version)};
  if (const std::optional<Audit>& audit = report.audit) {
    page.sections = {html::score_section(*audit, report), html::causes_section(*audit, report),
                     html::null_section(*audit), html::folds_section(*audit, report.data)};
  }
  page.sections.insert(
      page.sections.end(),
      {html::findings_section(report), html::lines_section(report), html::ignored_section(report),
       html::not_checked_section(report),
       report.code ? html::evaluations_section(*report.code) : html::columns_section(report),
       html::data_section(report)});
  return html::render_page(page);
}

}  // namespace assay
