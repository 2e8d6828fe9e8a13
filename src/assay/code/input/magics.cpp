#include "assay/code/input/magics.h"

#include <algorithm>
#include <array>

#include "assay/base/text.h"

namespace assay::input {
namespace {

struct PythonMagic {
  std::string_view name;
  std::string_view options_with_values;
  bool takes_a_statement = true;
};

constexpr std::array kPythonMagics = {
    PythonMagic{"time", ""},    PythonMagic{"timeit", "nrpv"}, PythonMagic{"prun", "DlsT"},
    PythonMagic{"debug", "b"},  PythonMagic{"memit", "rti"},   PythonMagic{"lprun", "fmDTu"},
    PythonMagic{"mprun", "fT"}, PythonMagic{"snakeviz", ""},   PythonMagic{"capture", "", false}};

// Lists of words, each with a space on both sides.
constexpr std::string_view kAutomagics =
    " alias autoreload cat cd conda config cp env history ll load load_ext ls mamba matplotlib "
    "micromamba mkdir mv pdb pinfo pip popd precision prun pushd pwd pylab reload_ext reset rm "
    "rmdir run set_env store time timeit uv who whos xmode ";
constexpr std::string_view kOperatorWords = " and if in is not or ";
constexpr std::string_view kOtherLanguages =
    " ! bash bigquery cmd configure file html javascript js latex markdown perl powershell r ruby "
    "script sh shell sql svg sx system writefile ";

bool is_listed(std::string_view word, std::string_view words) {
  for (size_t at = words.find(word, 1); !word.empty() && at != std::string_view::npos;
       at = words.find(word, at + 1)) {
    if (words[at - 1] == ' ' && words[at + word.size()] == ' ') return true;
  }
  return false;
}

bool is_in_a_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_in_a_name)};
}

// Removes the first word, and the spaces after it.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(std::min(text.find_first_not_of(" \t", word.size()), text.size()));
  return word;
}

// After a name, Python has an operator or a bracket, and a command has a word, a path or a flag.
bool reads_as_arguments(std::string_view rest) {
  if (rest.empty()) return false;
  if (is_in_a_name(rest.front())) return !is_listed(leading_name(rest), kOperatorWords);
  const std::string_view word = take_word(rest);
  if (word.find_first_of("\"'~$") == 0 || word.starts_with("..") || word.starts_with("./")) {
    return true;
  }
  if (rest.empty() && (word == "." || word == "/" || word == "-")) return true;
  const bool has_call_or_assignment = word.find_first_of("(=") != std::string_view::npos;
  return word.find_first_of("-/*") == 0 && !has_call_or_assignment &&
         word.find_first_not_of("-/*") != std::string_view::npos;
}

std::string_view without_options(std::string_view arguments, std::string_view with_values) {
  while (arguments.starts_with('-')) {
    const std::string_view option = take_word(arguments);
    if (!option.starts_with("--") && option.find_first_of(with_values) == option.size() - 1) {
      take_word(arguments);
    }
  }
  return arguments;
}

}  // namespace

MagicCall split_magic(std::string_view statement) {
  statement.remove_prefix(statement.starts_with("%%") ? 2 : 1);
  const std::string_view name = take_word(statement);
  return {name, statement};
}

std::optional<MagicCall> split_automagic(std::string_view statement) {
  const std::string_view name = take_word(statement);
  if (name != leading_name(name) || !is_listed(name, kAutomagics)) return std::nullopt;
  return reads_as_arguments(statement) ? std::optional(MagicCall{name, statement}) : std::nullopt;
}

std::optional<std::string_view> python_run_by(const MagicCall& magic) {
  const auto known = std::ranges::find(kPythonMagics, magic.name, &PythonMagic::name);
  if (known == kPythonMagics.end()) return std::nullopt;
  if (!known->takes_a_statement) return "";
  const std::string_view statement = without_options(magic.arguments, known->options_with_values);
  return statement.starts_with('#') ? "" : statement;
}

bool holds_no_python(const MagicCall& magic) {
  const bool writes = magic.name == "writefile" || magic.name == "file";
  if (writes && trim(magic.arguments).ends_with(".py")) return false;
  return is_listed(lower_ascii(magic.name), kOtherLanguages);
}

}  // namespace assay::input
