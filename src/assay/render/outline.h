#pragma once

#include <string>
#include <vector>

namespace assay {

// A short answer in plain text, to be shown on a terminal or as Markdown.
struct Outline {
  struct List {
    std::string heading;
    std::vector<std::string> items{};  // With none, the list is left out.
  };

  std::string title;
  std::string lead;
  std::vector<List> lists{};
};

std::string outline_as_text(const Outline& outline);
std::string outline_as_markdown(const Outline& outline);

}  // namespace assay
