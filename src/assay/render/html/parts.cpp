#include "assay/render/html/parts.h"

#include <algorithm>
#include <array>

#include "assay/base/text.h"

namespace assay::html {
namespace {

// The length of the quoted name that starts the text, or 0.
size_t quoted_length(std::string_view text) {
  if (!text.starts_with('\'')) return 0;
  constexpr std::string_view kAfterAName = " .,:;)?";
  for (size_t end = text.find('\'', 1); end != std::string_view::npos;
       end = text.find('\'', end + 1)) {
    if (end + 1 == text.size() || kAfterAName.find(text[end + 1]) != std::string_view::npos) {
      return end + 1;
    }
  }
  return 0;
}

size_t flag_length(std::string_view text) {
  constexpr size_t kLongestFlag = 32;
  if (!text.starts_with("--")) return 0;
  const size_t from = text.starts_with("--tier ") ? text.find(' ') + 1 : 0;
  const size_t length =
      std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", from), text.size());
  return length <= kLongestFlag ? length : 0;
}

}  // namespace

Markup user_name(std::string_view name) { return wrap("bdi", name); }

Markup prose(std::string_view text) {
  Markup markup;
  while (!text.empty()) {
    size_t length = quoted_length(text);
    if (length > 0) {
      markup += "'" + user_name(text.substr(1, length - 2)) + "'";
    } else if (length = flag_length(text); length > 0) {
      markup += wrap("code", "flag", text.substr(0, length));
    } else {
      length = std::min(text.find_first_of(" ("), text.size() - 1) + 1;
      markup += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return markup;
}

Markup paragraph(std::string_view text) { return text.empty() ? Markup() : wrap("p", prose(text)); }

Markup footnote(std::string_view text) {
  return text.empty() ? Markup() : wrap("p", "note", prose(trim(text)));
}

Markup link_to(std::string_view id, const Markup& content) {
  return element("a", {{"href", std::string("#").append(id)}}, content);
}

Markup folded(std::string_view summary, const Markup& content) {
  return content.empty() ? Markup() : wrap("details", wrap("summary", summary) + content);
}

std::string class_of(Tone tone) {
  constexpr std::array kClasses = {"neutral", "good", "caution", "warning", "bad"};
  return kClasses.at(static_cast<size_t>(tone));
}

Markup badge(Tone tone, std::string_view text) {
  return wrap("span", "badge " + class_of(tone), text);
}

Markup key_figures(const std::vector<KeyFigure>& figures) {
  Markup list;
  for (const auto& [label, value, remark] : figures) {
    list += wrap("div", wrap("dt", label) + wrap("dd", "value", value) + wrap("dd", remark));
  }
  return list.empty() ? list : wrap("dl", "figures", list);
}

Markup definitions(const std::vector<std::pair<std::string, Markup>>& entries) {
  Markup list;
  for (const auto& [term, value] : entries) {
    if (!value.empty()) list += wrap("dt", term) + wrap("dd", value);
  }
  return list.empty() ? list : wrap("dl", "facts", list);
}

Markup render_table(const TextTable& table) {
  Markup head;
  std::vector<Markup> rows(table.rows.size());
  for (size_t column = 0; column < table.headings.size(); ++column) {
    if (std::ranges::all_of(table.rows, [&](const auto& row) { return row.at(column).empty(); })) {
      continue;
    }
    const char* css_class = column < table.text_columns ? "" : "number";
    head += element("th", {{"scope", "col"}, {"class", css_class}}, table.headings[column]);
    for (size_t row = 0; row < rows.size(); ++row) {
      rows[row] += wrap("td", css_class, table.rows[row][column]);
    }
  }
  if (head.empty()) return head;
  Markup body;
  for (const Markup& row : rows) body += wrap("tr", row);
  return wrap("div", "table", wrap("table", wrap("thead", wrap("tr", head)) + wrap("tbody", body)));
}

}  // namespace assay::html
