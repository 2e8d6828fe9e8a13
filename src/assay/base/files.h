#pragma once

#include <string>
#include <string_view>

namespace assay {

// Throws Error unless write_file is likely to succeed, so that a long run does not end in vain.
void require_writable(const std::string& path);

// A reader, or a crash, meets the old file or the whole new one. Throws Error.
void write_file(const std::string& path, std::string_view bytes);

// A whole file of at most `most_bytes`. `what` names it in an Error with the given code.
std::string read_file(const std::string& path, size_t most_bytes, std::string_view what,
                      const std::string& code);

bool is_same_file(const std::string& first, const std::string& second);

}  // namespace assay
