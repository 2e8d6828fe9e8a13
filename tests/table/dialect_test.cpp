#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <rapidcheck.h>

#include "assay/base/parallel.h"
#include "assay/base/random.h"
#include "assay/base/text.h"
#include "table/files.h"

namespace assay {
namespace {

template <class T>
T one_of(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random.below(choices.size())];
}

struct Dialect {
  std::string separator;
  std::string line_end;
  std::string padding;
  std::string missing;
  std::string date_pattern;
  char decimal;
  bool groups_thousands;
  bool quotes_all;
  bool has_index;

  explicit Dialect(Random& random)
      : separator(one_of<std::string>(random, {",", ";", "\t", "|"})),
        line_end(one_of<std::string>(random, {"\n", "\r\n", "\r"})),
        padding(random.below(2), ' '),
        missing(one_of<std::string>(random, {"", "NA", "NULL", "#N/A", "?"})),
        date_pattern(
            one_of<std::string>(random, {"{0}-{1:02}-{2:02}", "{2}.{1}.{0}", "{1}/{2}/{0}"})),
        decimal(one_of(random, {'.', ','})),
        groups_thousands(random.below(2) == 0),
        quotes_all(random.below(2) == 0),
        has_index(random.below(4) == 0) {}

  std::string line(const Cells& cells) const {
    std::string text;
    for (const std::string& cell : cells) {
      const bool is_quoted =
          quotes_all || cell.find_first_of(separator + "\"\n") != std::string::npos;
      std::string inside;
      for (const char c : cell) inside += c == '\n' ? line_end : std::string(c == '"' ? 2 : 1, c);
      text += (&cell == cells.data() ? "" : separator) + padding;
      text += is_quoted ? '"' + inside + '"' : inside;
    }
    return text + line_end;
  }
};

enum class CellKind { kReal, kInteger, kBoolean, kTime, kText };

// A cell as the dialect writes it, and as the table must show it.
std::pair<std::string, std::string> random_cell(CellKind kind, const Dialect& dialect,
                                                Random& random) {
  if (kind == CellKind::kReal) {
    const uint32_t whole = random.below(3'000'000) >> random.below(22);
    std::string digits = dialect.groups_thousands ? with_commas(whole) : std::to_string(whole);
    if (dialect.decimal == ',') std::ranges::replace(digits, ',', '.');
    return {digits + dialect.decimal + "25", std::to_string(whole) + ".25"};
  }
  if (kind == CellKind::kBoolean) {
    const auto word = one_of<std::string>(random, {"true", "TRUE", "False", "false"});
    return {word, lower_ascii(word)};
  }
  if (kind == CellKind::kTime) {
    const uint32_t year = 1960 + random.below(90);
    const uint32_t month = 1 + random.below(12);
    const uint32_t day = 13 + random.below(16);
    return {fmt::format(fmt::runtime(dialect.date_pattern), year, month, day),
            fmt::format("{}-{:02}-{:02}", year, month, day)};
  }
  const auto text = kind == CellKind::kInteger
                        ? std::to_string(static_cast<int>(random.below(2000)) - 1000)
                        : one_of<std::string>(random, {"plain", "a, b", "c;d", "e|f\tg",
                                                       "two\nlines", "say \"hi\"", "größe"});
  return {text, text};
}

struct RandomFile {
  std::string text;
  Cells shown;
};

RandomFile random_file(uint64_t seed, size_t rows) {
  constexpr std::array kTypeNames{"real", "integer", "boolean", "time", "text"};
  Random random(seed, "file");
  const Dialect dialect(random);
  std::vector<CellKind> kinds(2 + random.below(6));
  RandomFile file;
  Cells cells(dialect.has_index ? 1 : 0);
  for (size_t i = 0; i < kinds.size(); ++i) {
    kinds[i] = static_cast<CellKind>(random.below(kTypeNames.size()));
    cells.push_back(fmt::format("c{}", i));
    file.shown.push_back(fmt::format("c{} {}: ", i, kTypeNames[static_cast<size_t>(kinds[i])]));
  }
  if (random.below(3) == 0) file.text = "\xEF\xBB\xBF";
  if (random.below(3) == 0) {
    Cells title(one_of<size_t>(random, {1, cells.size()}));
    title[0] = "Quarterly export";
    file.text += dialect.line(title) + one_of<std::string>(random, {"", dialect.line_end});
  }
  file.text += dialect.line(cells);
  for (size_t row = 0; row < rows; ++row) {
    cells.assign(dialect.has_index ? 1 : 0, std::to_string(row));
    for (size_t i = 0; i < kinds.size(); ++i) {
      auto cell = random_cell(kinds[i], dialect, random);
      if (row > 0 && i > 0 && random.below(6) == 0) cell = {dialect.missing, ""};
      cells.push_back(cell.first);
      file.shown[i] += (row > 0 ? "|" : "") + cell.second;
    }
    if (random.below(10) == 0) file.text += dialect.line_end;
    file.text += dialect.line(cells);
  }
  if (random.below(3) == 0) file.text.resize(file.text.size() - dialect.line_end.size());
  return file;
}

TEST(Dialects, AllGiveTheSameTable) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    for (const size_t rows : {1, 2, 3, 5, 8, 30}) {
      const RandomFile file = random_file(seed + rows, rows);
      RC_LOG() << file.text;
      RC_ASSERT(show(load(file.text)) == file.shown);
    }
  }));
}

TEST(Dialects, GiveTheSameTableOnAnyThreadCount) {
  const RandomFile file = random_file(3, 50'000);
  ASSERT_GT(file.text.size(), 1 << 20);
  for (const size_t jobs : {1, 0}) {
    with_threads(jobs, [&] { EXPECT_TRUE(show(load(file.text)) == file.shown); });
  }
}

TEST(Dialects, DamageGivesATableOrAnError) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Random random(seed, "damage");
    const std::string json =
        R"([{"a": 1e3, "b": {"c": "\u00e9"}}, {"d": [1, "2024-01-31T10:00Z"]}])";
    for (std::string text : {random_file(seed, 4).text, json}) {
      for (int round = 0; round < 5; ++round) {
        text[random.below(text.size())] =
            one_of(random, {'"', ',', '\r', '\\', '{', '-', ' ', '9', '\xC3'});
        const std::string error = refusal(text.substr(0, text.size() - random.below(4)));
        RC_ASSERT(error.empty() || error.find("/data: ") != std::string::npos);
      }
    }
  }));
}

}  // namespace
}  // namespace assay
