#include "assay/table/typed/pandas_index.h"

#include <nlohmann/json.hpp>

namespace assay {

std::optional<RangeIndex> named_range_index(const std::string& metadata, size_t rows) {
  if (metadata.empty() || rows == 0) return std::nullopt;
  try {
    const nlohmann::json root = nlohmann::json::parse(metadata);
    const nlohmann::json& range = root.at("index_columns").at(0);
    RangeIndex index{range.at("name").get<std::string>(), range.at("start").get<int64_t>(),
                     range.at("step").get<int64_t>()};
    // The metadata outlives filtering, after which it describes other rows.
    const auto stop = range.at("stop").get<int64_t>();
    const auto is_before_stop = [&](size_t row) {
      return index.step > 0 ? index.at(row) < stop : index.at(row) > stop;
    };
    if (is_before_stop(rows - 1) && !is_before_stop(rows)) return index;
    return std::nullopt;
  } catch (const nlohmann::json::exception&) {
    // Any other index is a column already, or has no name.
    return std::nullopt;
  }
}

}  // namespace assay
