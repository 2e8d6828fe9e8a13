#pragma once

#include <string>
#include <string_view>

namespace assay {

// Text that stays text in GitHub's Markdown, in a paragraph, a list or a table's cell.
std::string as_markdown_text(std::string_view text);

// One line of code as a span, whatever backticks it holds. Not for a table's cell.
std::string as_markdown_code(std::string_view code);

}  // namespace assay
