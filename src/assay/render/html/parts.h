#pragma once

// The pieces of text and layout that the style sheet knows.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "assay/render/html/markup.h"

namespace assay::html {

// A user's name or value, which cannot reorder the text around it if it reads right to left.
Markup user_name(std::string_view name);

// Sentences in which 'quoted names' are treated so, and --flags are set as code.
Markup prose(std::string_view text);
Markup paragraph(std::string_view text);
Markup footnote(std::string_view text);

Markup link_to(std::string_view id, const Markup& content);
Markup folded(std::string_view summary, const Markup& content);

// Each has a sign of its own as well as a colour.
enum class Tone { kNeutral, kGood, kCaution, kWarning, kBad };

std::string class_of(Tone tone);
Markup badge(Tone tone, std::string_view text);

struct KeyFigure {
  std::string label;
  std::string value;
  std::string remark;
};

Markup key_figures(const std::vector<KeyFigure>& figures);

// Those with an empty value are left out.
Markup definitions(const std::vector<std::pair<std::string, Markup>>& entries);

struct TextTable {
  std::vector<std::string> headings;
  size_t text_columns = 1;  // The first ones. The rest hold numbers.
  std::vector<std::vector<Markup>> rows{};
};

// Leaves out a column in which every cell is empty.
Markup render_table(const TextTable& table);

}  // namespace assay::html
