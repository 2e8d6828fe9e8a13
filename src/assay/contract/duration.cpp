#include "assay/contract/duration.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <string>

#include "assay/base/text.h"
#include "assay/table/cells/spelling.h"
#include "assay/table/column.h"

namespace assay {
namespace {

struct DurationUnit {
  std::string_view spellings;  // Each between spaces.
  double Duration::* part;
  double size;
};

constexpr std::array<DurationUnit, 11> kDurationUnits = {{
    {" y yr yrs year years ", &Duration::months, 12},
    {" q qtr qtrs quarter quarters ", &Duration::months, 3},
    {" mo mos mon mth mths month months ", &Duration::months, 1},
    {" w wk wks week weeks ", &Duration::seconds, 7 * kSecondsPerDay},
    {" d day days ", &Duration::seconds, kSecondsPerDay},
    {" h hr hrs hour hours ", &Duration::seconds, 3600},
    {" min mins minute minutes ", &Duration::seconds, 60},
    {" s sec secs second seconds ", &Duration::seconds, 1},
    {" m ", &Duration::months_or_minutes, 1},
    {" period periods step steps ", &Duration::periods, 1},
    {" unit units ", &Duration::units, 1},
}};

std::optional<double> take_amount(std::string_view& text) {
  const bool negative = take_prefix(text, "-");
  const std::string_view digits =
      take_while(text, [](char c) { return is_ascii_digit(c) || c == '.'; });
  double amount = 0;
  const auto [end, fault] = std::from_chars(digits.begin(), digits.end(), amount);
  if (fault != std::errc() || end != digits.end()) return std::nullopt;
  return negative ? -amount : amount;
}

bool add_amount(Duration& duration, double amount, std::string_view unit) {
  const std::string word = " " + std::string(unit) + " ";
  const auto found = std::ranges::find_if(kDurationUnits, [&](const DurationUnit& known) {
    return known.spellings.find(word) != std::string_view::npos;
  });
  if (found == kDurationUnits.end()) return false;
  duration.*found->part += amount * found->size;
  return true;
}

// ISO 8601, after its "p": an "m" is months before the "t" and minutes after it.
std::optional<Duration> parse_iso_duration(std::string_view text) {
  Duration duration;
  std::string_view meaning_of_m = "months";
  while (!text.empty()) {
    if (take_prefix(text, "t")) meaning_of_m = "minutes";
    const std::optional<double> amount = take_amount(text);
    if (!amount || text.empty()) return std::nullopt;
    const std::string_view unit = text.front() == 'm' ? meaning_of_m : text.substr(0, 1);
    if (!add_amount(duration, *amount, unit)) return std::nullopt;
    text.remove_prefix(1);
  }
  return duration;
}

std::chrono::year_month_day calendar_day(double time) {
  return std::chrono::sys_days(
      std::chrono::days(static_cast<int64_t>(std::floor(time / kSecondsPerDay))));
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  const std::string lower = lower_ascii(trim(text));
  std::string_view rest = lower;
  if (rest.size() > 1 && take_prefix(rest, "p")) return parse_iso_duration(rest);
  take_prefix(rest, "+");
  Duration duration;
  bool first = true;
  while (first || !rest.empty()) {
    const std::optional<double> amount = take_amount(rest);
    take_while(rest, [](char c) { return c == ' ' || c == '-'; });
    std::string_view unit = take_while(rest, is_ascii_letter);
    if (first && unit.empty() && rest.empty()) unit = "periods";
    if (!amount || !add_amount(duration, *amount, unit)) return std::nullopt;
    take_while(rest, [](char c) { return c == ' ' || c == ','; });
    first = false;
  }
  return duration;
}

bool is_month_end(double time) {
  return calendar_day(time + kSecondsPerDay).day() == std::chrono::day(1);
}

double add_months(double time, int months, bool to_month_end) {
  const std::chrono::year_month_day from = calendar_day(time);
  const std::chrono::year_month month = from.year() / from.month() + std::chrono::months(months);
  const std::chrono::day last = (month / std::chrono::last).day();
  const std::chrono::sys_days to = month / (to_month_end ? last : std::min(from.day(), last));
  return time + kSecondsPerDay * static_cast<double>((to - std::chrono::sys_days(from)).count());
}

}  // namespace assay
