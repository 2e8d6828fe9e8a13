#include "assay/table/cells/clock.h"

#include <array>
#include <utility>

#include "assay/table/cells/spelling.h"

namespace assay {
namespace {

// Hours east of UTC. CST, IST and BST each name several zones, and so are not here.
constexpr auto kZones = std::to_array<std::pair<std::string_view, int>>({{"z", 0},
                                                                         {"utc", 0},
                                                                         {"gmt", 0},
                                                                         {"cet", 1},
                                                                         {"cest", 2},
                                                                         {"eet", 2},
                                                                         {"eest", 3},
                                                                         {"jst", 9},
                                                                         {"est", -5},
                                                                         {"edt", -4},
                                                                         {"mst", -7},
                                                                         {"mdt", -6},
                                                                         {"pst", -8},
                                                                         {"pdt", -7}});

void skip_space(std::string_view& text) {
  if (!take_prefix(text, " ")) take_prefix(text, "\u202F");
}

// Hours, minutes and seconds, with colons or without. Those not written are -1.
std::optional<std::array<int, 3>> take_clock_fields(std::string_view& text) {
  std::array<int, 3> fields{-1, -1, -1};
  std::string_view digits = take_while(text, is_ascii_digit);
  if (digits.size() == 4 || digits.size() == 6) {
    for (size_t i = 0; 2 * i < digits.size(); ++i)
      fields[i] = digits_value(digits.substr(2 * i, 2));
  } else {
    if (digits.empty() || digits.size() > 2) return std::nullopt;
    fields[0] = digits_value(digits);
    for (size_t i = 1; i < fields.size() && take_prefix(text, ":"); ++i) {
      digits = take_while(text, is_ascii_digit);
      if (digits.size() != 2) return std::nullopt;
      fields[i] = digits_value(digits);
    }
  }
  if (fields[1] > 59 || fields[2] > 60) return std::nullopt;
  return fields;
}

double take_fraction(std::string_view& text) {
  if (!take_prefix(text, ".") && !take_prefix(text, ",")) return 0;
  const std::string_view digits = take_while(text, is_ascii_digit).substr(0, 9);
  double scale = 1;
  for (size_t i = 0; i < digits.size(); ++i) scale *= 10;
  return digits_value(digits) / scale;
}

// The hours that AM or PM adds.
std::optional<int> take_half_of_day(std::string_view& text) {
  for (const std::string_view half : {"am", "pm", "a.m.", "p.m."}) {
    if (!spells(text.substr(0, half.size()), half)) continue;
    text.remove_prefix(half.size());
    return half[0] == 'p' ? 12 : 0;
  }
  return std::nullopt;
}

// Seconds east of UTC: "Z", "+01:00", "CET", "GMT+1", "+0000 UTC", "+01:00[Europe/Paris]".
std::optional<int> parse_zone(std::string_view text) {
  const std::string_view name = take_while(text, is_ascii_letter);
  const auto* zone = std::ranges::find_if(kZones, [&](auto z) { return spells(name, z.first); });
  if (!name.empty() && zone == kZones.end()) return std::nullopt;
  const int hours = name.empty() ? 0 : zone->second;
  if (text.empty()) return hours * 3600;
  const bool west = take_prefix(text, "-");
  if (hours != 0 || (!west && !take_prefix(text, "+"))) return std::nullopt;
  const auto fields = take_clock_fields(text);
  if (!fields || (*fields)[0] > 14) return std::nullopt;
  if (take_prefix(text, " ")) take_while(text, is_ascii_upper);
  if (!text.empty() && (text.front() != '[' || text.back() != ']')) return std::nullopt;
  const int offset = (*fields)[0] * 3600 + std::max((*fields)[1], 0) * 60;
  return west ? -offset : offset;
}

}  // namespace

int digits_value(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

std::optional<TimeOfDay> parse_time_of_day(std::string_view text) {
  if (text.empty()) return TimeOfDay{};
  const bool is_iso = take_prefix(text, "T");
  const auto take = [&](std::string_view joint) { return take_prefix(text, joint); };
  if (!is_iso && !take(" at ") && !take(", ") && !take("  ") && !take(" ") && !take(":")) {
    return std::nullopt;
  }
  const bool has_colon = text.substr(0, 3).find(':') != std::string_view::npos;
  const auto fields = take_clock_fields(text);
  if (!fields) return std::nullopt;
  auto [hour, minute, second] = *fields;
  TimeOfDay time;
  if (second >= 0) time.fraction = take_fraction(text);
  skip_space(text);
  if (const std::optional<int> half = take_half_of_day(text)) {
    if (hour > 12) return std::nullopt;
    hour = hour % 12 + *half;
    skip_space(text);
  } else if (!is_iso && !has_colon) {
    return std::nullopt;
  }
  time.seconds = hour * 3600 + std::max(minute, 0) * 60 + std::max(second, 0);
  if (time.seconds > 24 * 3600) return std::nullopt;
  if (text.empty()) return time;
  const std::optional<int> offset = parse_zone(text);
  if (!offset) return std::nullopt;
  time.seconds -= *offset;
  time.has_zone = true;
  return time;
}

}  // namespace assay
