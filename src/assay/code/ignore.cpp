#include "assay/code/ignore.h"

#include <re2/re2.h>

#include "assay/base/text.h"

namespace assay::code {

std::optional<std::string> reason_to_ignore(const Node& site, const Rule& rule) {
  static const RE2 directive(R"((?i)#\s*assay\s*:\s*ignore\s*\[([^\]]*)\][\s:-]*([^#]*))",
                             RE2::Latin1);
  static const RE2 word(R"((\w+))");
  for (const std::string_view comment : comments_on(site)) {
    re2::StringPiece rest(comment.data(), comment.size());
    re2::StringPiece codes;
    std::string reason;
    while (RE2::FindAndConsume(&rest, directive, &codes, &reason)) {
      for (std::string code; RE2::FindAndConsume(&codes, word, &code);) {
        if (lower_ascii(code) == lower_ascii(rule.code)) return std::string(trim(reason));
      }
    }
  }
  return std::nullopt;
}

}  // namespace assay::code
