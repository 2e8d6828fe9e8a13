#include "assay/render/html/markup.h"

#include <algorithm>
#include <array>

#include "assay/render/terminal.h"

namespace assay::html {
namespace {

constexpr std::array<std::string_view, 2> kTagsWithoutContent = {"meta", "link"};
// A line break after these changes nothing shown, and lets two pages be compared line by line.
constexpr std::array<std::string_view, 12> kTagsThatEndALine = {
    "meta", "p", "li", "tr", "dd", "h1", "h2", "h3", "g", "figure", "section", "article"};

}  // namespace

Markup::Markup(std::string_view text) {
  for (const char c : escape_as_saved(text)) {
    switch (c) {
      case '&':
        source_ += "&amp;";
        break;
      case '<':
        source_ += "&lt;";
        break;
      case '>':
        source_ += "&gt;";
        break;
      case '"':
        source_ += "&quot;";
        break;
      default:
        source_ += c;
    }
  }
}

Markup Markup::verbatim(Literal source) {
  Markup markup;
  markup.source_ = source.text;
  return markup;
}

Markup& Markup::operator+=(const Markup& more) {
  source_ += more.source_;
  return *this;
}

Markup operator+(Markup left, const Markup& right) {
  left += right;
  return left;
}

Markup element(Literal tag, std::initializer_list<Attribute> attributes, const Markup& content) {
  Markup markup;
  std::string& source = markup.source_;
  source.append("<").append(tag.text);
  for (const auto& [name, value] : attributes) {
    if (value.empty()) continue;
    source.append(" ").append(name.text).append("=\"").append(Markup(value).source_).append("\"");
  }
  source += '>';
  if (std::ranges::count(kTagsWithoutContent, tag.text) == 0) {
    source.append(content.source_).append("</").append(tag.text).append(">");
  }
  if (std::ranges::count(kTagsThatEndALine, tag.text) > 0) source += '\n';
  return markup;
}

Markup wrap(Literal tag, const Markup& content) { return element(tag, {}, content); }

Markup wrap(Literal tag, std::string_view css_class, const Markup& content) {
  return element(tag, {{"class", std::string(css_class)}}, content);
}

}  // namespace assay::html
