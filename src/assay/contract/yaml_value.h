#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <yaml-cpp/yaml.h>

#include "assay/contract/config.h"

namespace assay {

// A value in a user's YAML file. Each reading throws an Error that gives the file, line and key.
class YamlValue {
 public:
  struct Key {
    std::string_view name;
    std::function<void(const YamlValue&)> read;
    bool reads_null = false;
  };

  // The one document in `text`.
  static YamlValue parse(std::string text, const std::string& file);

  const std::string& key() const { return key_; }

  // Reads a mapping, skipping keys that have no value unless they read that too. An unknown or
  // repeated key is an error.
  void read_keys(const std::vector<Key>& keys) const;

  bool is_mapping() const { return node_.IsMap(); }
  bool is_scalar() const { return node_.IsScalar(); }
  bool is_none() const;  // Null, or Python's word for it.
  bool has_key(const std::string& name) const { return node_[name].IsDefined(); }
  // Of a mapping whose keys are the user's own and whose values are texts.
  std::vector<std::pair<Declared, std::optional<Declared>>> entries() const;
  std::vector<YamlValue> items() const;  // Of a list.
  Declared text() const;
  std::vector<Declared> names() const;  // A list, or one text.
  size_t whole_number(size_t least, size_t most) const;
  double number(double least, double most) const;
  double number_or_nan() const;
  double share() const;  // Above 0, at most 1.

  [[noreturn]] void fail(std::string_view problem, std::string hint = {}) const;

 private:
  YamlValue(const YAML::Node& node, std::string file, std::string key, int line);
  YamlValue child(const YAML::Node& node, std::string key, const YAML::Node& marked) const;
  std::string origin() const;

  YAML::Node node_;
  std::string file_;
  std::string key_;
  int line_;
};

}  // namespace assay
