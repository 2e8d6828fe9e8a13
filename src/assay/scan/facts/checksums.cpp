#include "assay/scan/facts/checksums.h"

#include <algorithm>
#include <array>
#include <string>

#include <arpa/inet.h>
#include <re2/re2.h>

namespace assay {
namespace {

std::string digits_of(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
  return digits;
}

// In the symmetries of a pentagon: 0 to 4 are its rotations and 5 to 9 its reflections.
int dihedral_product(int a, int b) {
  const int turn = a < 5 ? (a + b) % 5 : (a - b + 10) % 5;
  return (a < 5) == (b < 5) ? turn : turn + 5;
}

}  // namespace

bool is_card_number(std::string_view text) {
  static const RE2 issuers(
      R"(4\d{15}(\d{3})?|(5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13}|3[068]\d{12})");
  const std::string digits = digits_of(text);
  int sum = 0;
  for (size_t place = 0; place < digits.size(); ++place) {
    const int digit = (digits[digits.size() - 1 - place] - '0') << (place % 2);
    sum += digit / 10 + digit % 10;
  }
  return sum % 10 == 0 && RE2::FullMatch(digits, issuers);
}

bool is_iban(std::string_view text) {
  constexpr size_t kShortest = 15;
  std::string code(text);
  std::erase(code, ' ');
  if (code.size() < kShortest) return false;
  std::ranges::rotate(code, code.begin() + 4);
  int remainder = 0;
  for (const char c : code) {
    remainder = (c <= '9' ? remainder * 10 + (c - '0') : remainder * 100 + (c - 'A' + 10)) % 97;
  }
  return remainder == 1;
}

bool is_aadhaar_number(std::string_view text) {
  constexpr std::array kPermutation = {1, 5, 7, 6, 2, 8, 3, 0, 9, 4};
  const std::string digits = digits_of(text);
  int product = 0;
  for (size_t place = 0; place < digits.size(); ++place) {
    int digit = digits[digits.size() - 1 - place] - '0';
    for (size_t turn = 0; turn < place % 8; ++turn) digit = kPermutation.at(digit);
    product = dihedral_product(product, digit);
  }
  return digits.size() == 12 && product == 0;
}

bool is_social_security_number(std::string_view text) {
  static const RE2 never_issued(R"((000|666|9..).*|...00.*|.*0000)");
  return !RE2::FullMatch(digits_of(text), never_issued);
}

bool is_phone_number(std::string_view text) {
  const size_t digits = digits_of(text).size();
  return digits >= 9 && digits <= 15;
}

bool is_tax_pan(std::string_view text) {
  static const RE2 form(R"([A-Z]{3}[ABCFGHJLPT][A-Z]\d{4}[A-Z])");
  return RE2::FullMatch({text.data(), text.size()}, form);
}

bool is_ip_address(std::string_view text) {
  const std::string address(text);
  std::array<unsigned char, 16> bytes{};
  if (address.find(':') != std::string::npos) {
    return inet_pton(AF_INET6, address.c_str(), bytes.data()) == 1;
  }
  // Version numbers have four parts too, but they start low or end in zero.
  return inet_pton(AF_INET, address.c_str(), bytes.data()) == 1 && bytes[3] != 0 &&
         (bytes[0] == 10 || bytes[0] >= 20 || (bytes[0] > 0 && bytes[1] >= 32));
}

}  // namespace assay
