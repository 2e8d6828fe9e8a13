#include "assay/contract/yaml_value.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"

namespace assay {

YamlValue::YamlValue(const YAML::Node& node, std::string file, std::string key, int line)
    : node_(node), file_(std::move(file)), key_(std::move(key)), line_(line) {}

YamlValue YamlValue::parse(std::string text, const std::string& file) {
  // YAML ends a line at a lone CR too. The parser does not, and a comment would swallow the rest.
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  if (const size_t at = text.find(":\u00A0"); at != std::string::npos) {
    const auto line = std::ranges::count(std::string_view(text).substr(0, at), '\n') + 1;
    YamlValue({}, file, "", static_cast<int>(line))
        .fail("a no-break space follows the colon.", "Type a plain space there.");
  }
  std::vector<YAML::Node> documents;
  try {
    documents = YAML::LoadAll(text);
  } catch (const YAML::Exception& error) {
    YamlValue({}, file, "", error.mark.line + 1)
        .fail(fmt::format("this is not valid YAML ({}).", error.msg),
              "Indent with spaces, and put quotes round a name that holds ':' or '#'.");
  }
  std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
  if (documents.empty()) YamlValue({}, file, "", 1).fail("the file is empty.");
  if (documents.size() > 1) {
    YamlValue({}, file, "", documents[1].Mark().line + 1)
        .fail("a second YAML document starts here.", "Remove the '---' line above it.");
  }
  return {documents.front(), file, "", 1};
}

std::string YamlValue::origin() const { return fmt::format("{} line {}", file_, line_); }

void YamlValue::fail(std::string_view problem, std::string hint) const {
  throw Error("BAD_CONFIG", fmt::format("{}: {}", origin(), problem), std::move(hint));
}

YamlValue YamlValue::child(const YAML::Node& node, std::string key,
                           const YAML::Node& marked) const {
  return {node, file_, std::move(key), marked.Mark().line + 1};
}

void YamlValue::read_keys(const std::vector<Key>& keys) const {
  const std::string place = key_.empty() ? "the top level" : quote(key_);
  if (!node_.IsMap()) fail(fmt::format("{} must hold 'key: value' lines.", place));
  std::set<std::string> seen;
  for (const auto& entry : node_) {
    const std::string name = entry.first.Scalar();
    const YamlValue value = child(entry.second, name, entry.first);
    const auto key = std::ranges::find(keys, name, &Key::name);
    if (key == keys.end()) {
      std::vector<std::string> known(keys.size());
      std::ranges::transform(keys, known.begin(), &Key::name);
      const auto nearest = nearest_name(name, known);
      value.fail(fmt::format("{} is not a key of {}.", quote(name), place),
                 nearest ? fmt::format("Did you mean {}?", quote(*nearest))
                         : fmt::format("Its keys are {}.", quote_all(known, known.size())));
    }
    if (!seen.insert(name).second) {
      value.fail(fmt::format("{} is given twice.", quote(name)), "Join the two into one.");
    }
    if (key->reads_null || !entry.second.IsNull()) key->read(value);
  }
}

std::vector<std::pair<Declared, std::optional<Declared>>> YamlValue::entries() const {
  std::vector<std::pair<Declared, std::optional<Declared>>> entries;
  for (const auto& entry : node_) {
    entries.emplace_back(child(entry.first, key_, entry.first).text(), std::nullopt);
    if (entry.second.IsNull()) continue;
    entries.back().second = child(entry.second, entries.back().first.text, entry.first).text();
  }
  return entries;
}

std::vector<YamlValue> YamlValue::items() const {
  if (!node_.IsSequence()) {
    fail(fmt::format("{} must be a list.", quote(key_)), "Start each entry with '- '.");
  }
  std::vector<YamlValue> items;
  for (const YAML::Node& item : node_) items.push_back(child(item, key_, item));
  return items;
}

Declared YamlValue::text() const {
  if (!node_.IsScalar()) {
    fail(fmt::format("{} needs a single name or value here.", quote(key_)),
         "Put quotes round a name that holds ':' or is spelled null.");
  }
  return {node_.Scalar(), origin()};
}

std::vector<Declared> YamlValue::names() const {
  std::vector<Declared> names;
  if (node_.IsSequence()) {
    for (const YamlValue& item : items()) names.push_back(item.text());
  } else {
    names.push_back(text());
  }
  for (Declared& name : names) name.may_be_list = true;
  return names;
}

bool YamlValue::is_none() const { return node_.IsNull() || node_.Scalar() == "None"; }

double YamlValue::number_or_nan() const { return node_.as<double>(NAN); }

double YamlValue::number(double least, double most) const {
  const double number = number_or_nan();
  if (std::isnan(number) || number < least || number > most) {
    fail(fmt::format("{} must be a number from {:g} to {:g}, not {}.", quote(key_), least, most,
                     quote(node_.Scalar())));
  }
  return number;
}

size_t YamlValue::whole_number(size_t least, size_t most) const {
  const double number = number_or_nan();
  if (number != std::floor(number) || number < static_cast<double>(least) ||
      number > static_cast<double>(most)) {
    fail(fmt::format("{} must be a whole number from {} to {}, not {}.", quote(key_), least,
                     with_commas(most), quote(node_.Scalar())));
  }
  return static_cast<size_t>(number);
}

double YamlValue::share() const {
  const auto number = node_.as<double>(0);
  if (std::isnan(number) || number <= 0 || number > 1) {
    fail(fmt::format("{} must be a number above 0 and at most 1, such as 0.1, not {}.", quote(key_),
                     quote(node_.Scalar())));
  }
  return number;
}

}  // namespace assay
