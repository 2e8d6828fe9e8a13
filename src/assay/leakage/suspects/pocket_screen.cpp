#include "assay/leakage/suspects/pocket_screen.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr size_t kMostPocketsOfAColumn = 12;
// Any large table has small corners where some rule of the business settles the label.
constexpr double kSmallestPocket = 0.0025;  // Of the rarer side of the labels.
constexpr double kPocketPurity = 0.04;
// An honest column that matters has tails that are nearly pure.
constexpr double kTailPurity = 0.02;

struct Tally {
  size_t rows = 0;
  size_t exceptions = 0;

  Tally operator+(Tally other) const { return {rows + other.rows, exceptions + other.exceptions}; }
  Tally operator-(Tally other) const { return {rows - other.rows, exceptions - other.exceptions}; }
};

std::set<std::string> words_of(std::string_view text) {
  const auto in_word = [](unsigned char c) { return c >= 0x80 || std::isalpha(c) != 0; };
  std::set<std::string> words;
  for (const auto* end = text.begin(); end != text.end();) {
    const auto* begin = std::find_if(end, text.end(), in_word);
    end = std::find_if_not(begin, text.end(), in_word);
    if (end - begin > 1) words.insert(lower_ascii({begin, end}));
  }
  return words;
}

// The rate of exceptions falls smoothly along an honest column. At the edge of a leak it jumps.
bool is_a_cliff(Tally tail, Tally beside) {
  constexpr double kSteepestSlope = 3;
  const auto rows = static_cast<double>(tail.rows);
  const double smooth_share = rows / (rows + kSteepestSlope * static_cast<double>(beside.rows));
  return 10 * tail.exceptions * beside.rows <= beside.exceptions * tail.rows &&
         binomial_surprise(beside.exceptions, beside.exceptions + tail.exceptions,
                           1 - smooth_share) >= surprise_needed(1, 1e-3);
}

class PocketScreen {
 public:
  PocketScreen(const View& view, std::span<const uint8_t> agrees)
      : view_(&view), column_(&view.column), before_(view.sizes.size() + 1) {
    for (size_t place = 0; place < agrees.size(); ++place) {
      Tally& tally = before_[view.coded().level(place) + 1];
      tally = tally + Tally{1, agrees[place] == 0 ? 1U : 0U};
    }
    std::partial_sum(before_.begin(), before_.end(), before_.begin());
    all_ = before_.back();
  }

  Pockets run() && {
    offer_emptiness();
    if (count() > 1) {
      offer_values();
      if (!column_->is_text()) offer_tails();
      if (column_->is_text() && count() > View::kBins) offer_words();
    }
    return std::move(found_);
  }

 private:
  size_t count() const { return view_->values.count(); }
  Tally between(size_t begin, size_t end) const { return before_[end] - before_[begin]; }
  Tally of(size_t code) const { return between(code, code + 1); }
  std::string name() const { return view_->subject(); }
  std::string spell(Row row) const { return view_->spell(row); }

  // `make` is called only for a pure one.
  template <class Make>
  void offer(Tally tally, const Make& make, bool is_tail = false) {
    const auto rarer = static_cast<double>(std::min(all_.exceptions, all_.rows - all_.exceptions));
    const double expected =
        static_cast<double>(tally.rows * all_.exceptions) / static_cast<double>(all_.rows);
    if (tally.rows < kFewestExpectedExceptions || 3 * expected < kFewestExpectedExceptions ||
        expected < kSmallestPocket * rarer) {
      return;
    }
    ++found_.tried;
    // The other columns may expect more exceptions here than elsewhere, but hardly four times more.
    const double most = std::min(4 * expected, static_cast<double>(tally.rows));
    if (static_cast<double>(tally.exceptions) > exceptions_allowed(most, tally.rows, is_tail))
      return;
    Pocket& pocket = found_.pure.emplace_back(make());
    pocket.exceptions = tally.exceptions;
    pocket.expected_by_rate = expected;
    pocket.is_tail = is_tail;
  }

  void offer_emptiness() {
    const Column* column = column_;
    offer(of(count()), [&] {
      return Pocket{name() + " is empty", [=](Row row) { return column->is_missing(row); }};
    });
    offer(between(0, count()), [&] {
      return Pocket{name() + " is filled", [=](Row row) { return !column->is_missing(row); }};
    });
  }

  void offer_values() {
    const Column* column = column_;
    const std::span sizes = std::span(view_->sizes).first(count());
    const auto usual = static_cast<size_t>(std::ranges::max_element(sizes) - sizes.begin());
    const auto offer_value = [&](size_t code) {
      const Row like = view_->values.first_rows[code];
      offer(of(code), [&] {
        return Pocket{fmt::format("{} is {}", name(), spell(like)),
                      [=](Row row) { return column->same_cell(row, like); }};
      });
    };
    // Among amounts, only a value that stands out is a pocket: zero, say, or a code for "none".
    for (size_t code = 0; code < count(); ++code) {
      if (view_->is_categorical() || code == usual || 50 * sizes[code] >= all_.rows) {
        offer_value(code);
      }
    }
    if (count() == 2 || 5 * sizes[usual] < before_[count()].rows) return;
    const Row like = view_->values.first_rows[usual];
    offer(between(0, count()) - of(usual), [&] {
      return Pocket{fmt::format("{} is other than {}", name(), spell(like)), [=](Row row) {
                      return !column->is_missing(row) && !column->same_cell(row, like);
                    }};
    });
  }

  // The first code with at least `rows` rows below it.
  size_t code_above(size_t rows) const {
    const std::span filled = std::span(before_).first(count());
    return static_cast<size_t>(std::ranges::lower_bound(filled, rows, {}, &Tally::rows) -
                               filled.begin());
  }

  // The longest tails with no exception, with one, with two, and so on in growing steps.
  void offer_tails() {
    const std::span filled = std::span(before_).first(count() + 1);
    const size_t total = filled.back().exceptions;
    std::set<std::pair<bool, size_t>> edges;
    for (size_t allowed = 0; 10 * allowed < total; allowed += 1 + allowed / 2) {
      const auto place = [&](auto found) { return static_cast<size_t>(found - filled.begin()); };
      edges.emplace(false,
                    place(std::ranges::upper_bound(filled, allowed, {}, &Tally::exceptions)) - 1);
      edges.emplace(
          true, place(std::ranges::lower_bound(filled, total - allowed, {}, &Tally::exceptions)));
    }
    for (const auto& [upper, edge] : edges) {
      if (edge > 0 && edge < count()) offer_tail(upper, edge);
    }
  }

  // The codes from `edge` up, or those below it.
  void offer_tail(bool upper, size_t edge) {
    const Tally tail = upper ? between(edge, count()) : between(0, edge);
    const size_t below = before_[edge].rows;
    const Tally beside = upper
                             ? between(code_above(below - std::min(below, tail.rows) + 1) - 1, edge)
                             : between(edge, code_above(below + tail.rows));
    // A short tail at the end of a slope is a cut-off in some policy, such as a largest loan.
    const bool is_short =
        50 * tail.rows < all_.rows && 10 * tail.rows < all_.rows - all_.exceptions;
    const bool ends_a_slope =
        10 * beside.exceptions * all_.rows < 7 * all_.exceptions * beside.rows;
    if (!is_a_cliff(tail, beside) || (is_short && ends_a_slope)) return;
    const Row last = view_->values.first_rows[upper ? edge : edge - 1];
    const std::span<const double> values = column_->values();
    const auto make = [&] {
      return Pocket{fmt::format("{} is {} or {}", name(), spell(last), upper ? "more" : "less"),
                    [=](Row row) {
                      return upper ? values[row] >= values[last] : values[row] <= values[last];
                    }};
    };
    offer(tail, make, true);
  }

  void offer_words() {
    std::map<std::string, Tally> tallies;
    for (size_t code = 0; code < count(); ++code) {
      for (const std::string& word : words_of(column_->text(view_->values.first_rows[code]))) {
        tallies[word] = tallies[word] + of(code);
      }
    }
    const Column* column = column_;
    for (const auto& entry : tallies) {
      const std::string& word = entry.first;
      offer(entry.second, [&] {
        return Pocket{
            .where = fmt::format("{} has {}", name(),
                                 view_->personal ? "a certain word" : "the word " + quote(word)),
            .holds = [=](Row row) { return words_of(column->text(row)).contains(word); },
            .needs_deriving = true};
      });
    }
  }

  const View* view_;
  const Column* column_;
  std::vector<Tally> before_;  // Of the codes below each.
  Tally all_;
  Pockets found_;
};

}  // namespace

// Where the label is rare, a pocket with a fifth of exceptions is still far from what was expected,
// so odds that are a hundred times lower will do too.
double exceptions_allowed(double expected, size_t rows, bool is_tail) {
  if (is_tail) return kTailPurity * expected;
  const auto all = static_cast<double>(rows);
  const double by_odds = all * expected / (expected + 100 * (all - expected));
  return std::max(kPocketPurity * expected, std::min(by_odds, all / 3));
}

Pockets screen_pockets(const View& view, const Sample& sample, std::span<const uint8_t> agrees) {
  Pockets found = PocketScreen(view, agrees).run();
  std::ranges::stable_sort(found.pure, std::greater(), [](const Pocket& pocket) {
    return pocket.expected_by_rate - static_cast<double>(pocket.exceptions) / kPocketPurity;
  });
  if (found.pure.size() > kMostPocketsOfAColumn) found.pure.resize(kMostPocketsOfAColumn);
  for (Pocket& pocket : found.pure) {
    for (uint32_t place = 0; place < sample.size(); ++place) {
      if (pocket.holds(sample.rows()[place])) pocket.places.push_back(place);
    }
  }
  return found;
}

}  // namespace assay
