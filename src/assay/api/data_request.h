#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/table/read.h"

namespace assay {

// A table and the roles of its columns. What is given here wins over the config.
struct DataRequest {
  std::string data{};         // Empty: the config's `data`.
  std::string config{};       // Empty: none.
  bool finds_config = false;  // Whether, with none, to take assay.yml from the working folder.
  ReadOptions read{};
  std::optional<std::string> target{};
  std::optional<std::string> positive{};
  std::optional<std::string> target_kind{};
  std::optional<std::string> entity{};
  std::optional<std::string> time{};
  std::optional<std::string> horizon{};
  std::optional<std::string> from_period{};
  std::optional<std::string> split{};
  std::optional<std::string> test{};     // A file that is only compared with the table.
  std::optional<std::string> earlier{};  // An older extract of the table.
  std::vector<std::string> forbid{};     // Each a name, or names between commas.
};

}  // namespace assay
