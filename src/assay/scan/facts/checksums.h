#pragma once

// Whether a number is one that its issuer could have given out. Separators are skipped.

#include <string_view>

namespace assay {

bool is_card_number(std::string_view text);     // A known issuer, its length, and Luhn's check.
bool is_iban(std::string_view text);            // ISO 7064 mod 97-10.
bool is_aadhaar_number(std::string_view text);  // Verhoeff's check.
bool is_social_security_number(std::string_view text);
bool is_phone_number(std::string_view text);
bool is_tax_pan(std::string_view text);  // India's permanent account number.
bool is_ip_address(std::string_view text);

}  // namespace assay
