#pragma once

// What the JSON documents share. Only this module includes it.

#include <string>

#include <nlohmann/json.hpp>

namespace assay {

using Json = nlohmann::ordered_json;

inline std::string dump(const Json& document) {
  // A name from the command line need not be UTF-8.
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <class Items, class Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

struct ColumnRecord;
struct Finding;
Json column_record_json(const ColumnRecord& column);
Json finding_json(const Finding& finding);

}  // namespace assay
