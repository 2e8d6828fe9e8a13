#include "assay/table/cells/letter_case.h"

#include <algorithm>
#include <clocale>
#include <cwctype>

#include <arrow/result.h>
#include <arrow/util/utf8.h>

#include "assay/base/text.h"

namespace assay {

std::string fold_case(std::string_view text) {
  const auto is_ascii = [](unsigned char c) { return c < 0x80; };
  if (std::ranges::all_of(text, is_ascii)) return lower_ascii(text);
  static const auto unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  arrow::Result<std::wstring> wide = arrow::util::UTF8ToWideString(text);
  if (unicode == nullptr || !wide.ok()) return lower_ascii(text);
  for (wchar_t& letter : *wide) letter = static_cast<wchar_t>(towlower_l(letter, unicode));
  return arrow::util::WideStringToUTF8(*wide).ValueOr(std::string(text));
}

}  // namespace assay
