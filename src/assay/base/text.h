#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace assay {

std::string_view trim(std::string_view text);
std::string lower_ascii(std::string_view text);

// A user's name or value for a message: in single quotes, cut short if it is very long.
std::string quote(std::string_view text);

// "'a', 'b' and 'c'", or "'a', 'b' and 7 more" past `most`.
std::string quote_all(std::span<const std::string> texts, size_t most = 5);

// In double quotes, as YAML reads it back.
std::string yaml_string(std::string_view text);

// 1234567 as "1,234,567".
std::string with_commas(size_t number);

// "1 row", "1,200 rows". `plural` is for nouns that do not just take an s.
std::string count_of(size_t number, std::string_view noun, std::string_view plural = {});

// The candidate that `name` is most likely a slip for, if any is close: the same but for case and
// separators, or a few typing errors away.
std::optional<std::string> nearest_name(std::string_view name,
                                        std::span<const std::string> candidates);

}  // namespace assay
