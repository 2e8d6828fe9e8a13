#include "assay/leakage/suspects/segmenter.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "assay/base/text.h"

namespace assay {
namespace {

constexpr size_t kMostSegmenters = 32;
constexpr size_t kFilledLevels = Segmenter::kLevels - 1;

Segmenter by_category(const View& view) {
  Segmenter segmenter{&view, view.bins, {}};
  for (uint8_t& level : segmenter.levels) level = std::min<uint8_t>(level, kFilledLevels);
  std::array<bool, Segmenter::kLevels> listed{};
  for (size_t place = 0; place < view.bins.size(); ++place) {
    const uint8_t level = segmenter.levels[place];
    if (level == 0 || level == kFilledLevels || std::exchange(listed.at(level), true)) continue;
    const Row row = view.values.first_rows[view.values.codes[place]];
    segmenter.segments.push_back(
        {level, level + 1U, fmt::format("{} is {}", view.subject(), view.spell(row))});
  }
  return segmenter;
}

// The lowest and the highest values, at several depths; for the time, stretches in between too.
Segmenter by_size(const View& view, bool is_time) {
  const std::vector<int32_t> bins = quantile_bins(view.coded(), kFilledLevels);
  Segmenter segmenter{&view, std::vector<uint8_t>(bins.size()), {}};
  std::ranges::transform(bins, segmenter.levels.begin(), [](int32_t bin) { return bin + 1; });
  const auto add = [&](int32_t begin, int32_t end) {
    auto least = static_cast<int32_t>(view.values.count());
    int32_t greatest = -1;
    for (size_t place = 0; place < bins.size(); ++place) {
      if (bins[place] < begin || bins[place] >= end) continue;
      least = std::min(least, view.values.codes[place]);
      greatest = std::max(greatest, view.values.codes[place]);
    }
    if (greatest < 0) return;
    const std::string first = view.spell(view.values.first_rows[least]);
    const std::string last = view.spell(view.values.first_rows[greatest]);
    segmenter.segments.push_back(
        {begin + 1U, end + 1U,
         fmt::format("{} is {}", view.subject(),
                     least == greatest ? first : fmt::format("from {} to {}", first, last))});
  };
  constexpr auto kAll = static_cast<int32_t>(kFilledLevels);
  for (const int32_t depth :
       is_time ? std::vector{1, 2, 3, 4, 6, 8, 12, 16} : std::vector{3, 6, 12}) {
    add(kAll - depth, kAll);
    add(0, depth);
  }
  for (int32_t begin = 2; is_time && begin + 4 < kAll; begin += 2) add(begin, begin + 4);
  return segmenter;
}

}  // namespace

std::vector<Segmenter> choose_segmenters(const Field& field) {
  const auto is_time = [&](const View* view) {
    return field.data->periods && view->index == field.data->periods->column;
  };
  const auto has_few_values = [](const View* view) {
    return view->column.is_text() || view->values.count() <= kFilledLevels / 2;
  };
  Field::Views views = field.working;
  std::ranges::copy_if(field.views, std::back_inserter(views), [&](const View* view) {
    return std::ranges::count(field.working, view) == 0;
  });
  std::ranges::stable_sort(views, {}, [&](const View* view) {
    const bool much_used =
        std::ranges::count(
            std::span(field.working).first(std::min<size_t>(field.working.size(), 8)), view) > 0;
    return std::pair(!is_time(view), !much_used && !has_few_values(view));
  });
  views.resize(std::min(views.size(), kMostSegmenters));
  std::vector<Segmenter> segmenters;
  for (const View* view : views) {
    segmenters.push_back(has_few_values(view) && !is_time(view) ? by_category(*view)
                                                                : by_size(*view, is_time(view)));
    if (view->sizes.back() == 0) continue;
    segmenters.back().segments.push_back({0, 1, view->subject() + " is empty"});
    segmenters.back().segments.push_back({1, Segmenter::kLevels, view->subject() + " is filled"});
  }
  return segmenters;
}

}  // namespace assay
