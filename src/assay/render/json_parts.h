#pragma once

// What the JSON documents share. Only this module includes it.

#include <string>

#include <nlohmann/json.hpp>

#include "assay/finding/report.h"

namespace assay {

using Json = nlohmann::ordered_json;

constexpr int kSchemaVersion = 1;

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

inline Json or_null(const std::optional<double>& number) { return number ? Json(*number) : Json(); }
inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json part_of(const std::optional<Gap>& gap, double ScorePair::* part);
Json interval_of(const std::optional<Gap>& gap);

Json column_record_json(const ColumnRecord& column);
Json finding_json(const Finding& finding);
Json ignored_json(const Ignored& entry);
Json location_json(const Location& location);
Json not_checked_json(const NotChecked& entry);
Json provenance_json(const Provenance& provenance);
Json suspect_json(const Suspect& suspect, const DataSummary& data);

}  // namespace assay
