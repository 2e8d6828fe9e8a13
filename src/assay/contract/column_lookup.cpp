#include "assay/contract/column_lookup.h"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"

namespace assay {
namespace {

constexpr size_t kMostColumnsNamed = 12;

Error unknown_column(const Declared& name, std::string hint) {
  return {"UNKNOWN_COLUMN",
          fmt::format("{}: the table has no column {}.", name.origin, quote(name.text)),
          std::move(hint)};
}

// Lower case, with a space round each word.
std::string spaced_words(std::string_view name) {
  std::string words = fmt::format(" {} ", lower_ascii(name));
  constexpr std::string_view kSeparators = "_-.=:";
  std::ranges::replace_if(
      words, [&](char c) { return kSeparators.find(c) != std::string_view::npos; }, ' ');
  return words;
}

// In any order, and without short words such as "n" and "num". Empty if fewer than two are left.
std::set<std::string> main_words(std::string_view name) {
  const std::string spaced = spaced_words(name);
  std::set<std::string> words;
  for (const auto word : std::views::split(spaced, ' ')) {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    if (word.size() > 3 || std::ranges::any_of(word, is_digit))
      words.emplace(word.begin(), word.end());
  }
  return words.size() < 2 ? std::set<std::string>() : words;
}

// A slip of the keys, the same words in another order, or a longer name with this one in it, as a
// one-hot column has.
std::optional<std::string> resembling(std::string_view name, std::span<const std::string> columns) {
  if (auto nearest = nearest_name(name, columns)) return nearest;
  const std::string phrase = spaced_words(name);
  const std::set<std::string> words = main_words(name);
  for (const std::string& column : columns) {
    if (spaced_words(column).find(phrase) != std::string::npos) return column;
    if (!words.empty() && main_words(column) == words) return column;
  }
  return std::nullopt;
}

}  // namespace

size_t find_column(const Table& table, const Declared& name) {
  if (const auto column = table.find(name.text)) return *column;
  const std::vector<std::string> names = table.names();
  const auto nearest = resembling(name.text, names);
  throw unknown_column(
      name, nearest ? fmt::format("Did you mean {}?", quote(*nearest))
                    : fmt::format("Its columns are {}.", quote_all(names, kMostColumnsNamed)));
}

std::vector<Declared> split_lists(const Table& table, std::span<const Declared> names) {
  std::vector<Declared> single;
  for (const Declared& name : names) {
    if (!name.may_be_list || table.find(name.text)) {
      single.push_back(name);
      continue;
    }
    // An unset variable in a script must not pass for a list of nothing.
    if (trim(name.text).empty()) throw unknown_column(name, "Name a column, or leave this out.");
    for (const auto part : std::views::split(name.text, ',')) {
      const std::string_view text = trim({part.begin(), part.end()});
      if (!text.empty()) single.push_back({std::string(text), name.origin});
    }
  }
  return single;
}

ForbiddenColumns find_forbidden(const Table& table, std::span<const Declared> names,
                                std::span<const size_t> features) {
  ForbiddenColumns forbidden;
  std::vector<Declared> absent;
  for (const Declared& name : split_lists(table, names)) {
    if (const auto column = table.find(name.text)) {
      forbidden.present.push_back(*column);
    } else {
      absent.push_back(name);
    }
  }
  std::ranges::sort(forbidden.present);
  forbidden.present.erase(std::ranges::unique(forbidden.present).begin(), forbidden.present.end());

  std::vector<std::string> allowed;
  for (const size_t column : features) {
    if (std::ranges::binary_search(forbidden.present, column)) continue;
    allowed.push_back(table.column(column).name());
  }
  for (const Declared& name : absent) {
    if (name.text.find('*') != std::string::npos) {
      throw unknown_column(name, "Patterns are not read; name each column in full.");
    }
    if (const auto near = resembling(name.text, allowed)) {
      throw unknown_column(name,
                           fmt::format("Did you mean {}? If the column is gone from the data, "
                                       "take it off the forbidden list.",
                                       quote(*near)));
    }
    forbidden.already_removed.push_back(name.text);
  }
  return forbidden;
}

}  // namespace assay
