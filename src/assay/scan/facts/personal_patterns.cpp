#include "assay/scan/facts/personal_patterns.h"

#include <algorithm>
#include <array>

#include "assay/scan/facts/checksums.h"

namespace assay {
namespace {

// "logo@2x.png" is a file.
bool is_not_an_image(std::string_view match) {
  return !match.ends_with(".png") && !match.ends_with(".jpg") && !match.ends_with(".svg");
}

constexpr size_t kShortestLongNumber = 9;

size_t longest_number_in(std::string_view cell) {
  size_t longest = 0;
  size_t ended = 0;  // In the groups that a separator has ended.
  size_t group = 0;
  for (const char c : cell) {
    // Without branches, which the digits and letters of a random id would defeat.
    const auto is_digit = static_cast<size_t>(c >= '0' && c <= '9');
    const auto is_letter = static_cast<size_t>((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
    ended = (ended + group * (1 - is_digit)) * (1 - is_letter);
    group = (group + 1) * is_digit;
    longest = std::max(longest, ended);
  }
  return std::max(longest, ended + group);
}

// clang-format off
constexpr auto kPersonalPatterns = std::to_array<PersonalPattern>({
    {"email", R"([\w\x80-\xff.%+-]+@(?:[A-Za-z0-9\x80-\xff-]+\.)+[A-Za-z]{2,})",
     {.dots = 1, .ats = 1}, is_not_an_image, 1, true},
    {"phone", R"(\+[1-9][\d ()-]{7,18}\d|(?:1[ .-])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[ .-])\d{3}[.-]\d{4})",
     {.longest_number = 9, .separators = 1}, is_phone_number, 1, true},
    {"phone", R"((?i:(?:tele)?phone|tel|mobile)[.:]? ?\(?\d[\d ().-]{7,18}\d)",
     {.longest_number = 9}, is_phone_number, 1, true},
    {"phone", R"(\(?\d[\d ().-]{7,18}\d)",
     {.longest_number = 9}, is_phone_number, 1, false},
    {"card", R"(\d{4}[ -]\d{4}[ -]\d{4}[ -]\d{4}|\d{4}[ -]\d{6}[ -]\d{4,5})",
     {.longest_number = 14, .separators = 2}, is_card_number, 0.1, true},
    {"card", R"([2-6]\d{13,15}|4\d{18})",
     {.longest_number = 14}, is_card_number, 0.1, false},
    {"iban", R"([A-Z]{2}\d\d(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){2,7}(?: [A-Z0-9]{1,3})?))",
     {.digits = 8, .capitals = 2}, is_iban, 1.0 / 97, true},
    {"ssn", R"(\d{3}-\d\d-\d{4})",
     {.longest_number = 9, .separators = 2}, is_social_security_number, 1, true},
    {"ssn", R"(\d{3} ?\d\d ?\d{4})",
     {.longest_number = 9}, is_social_security_number, 1, false},
    {"aadhaar", R"([2-9]\d{3}[ -]?\d{4}[ -]?\d{4})",
     {.longest_number = 12}, is_aadhaar_number, 0.1, false},
    {"pan", R"([A-Z][A-Z0-9]{8}[A-Z])",
     {.digits = 4, .capitals = 6}, is_tax_pan, 0.02, true},
    {"ip_address", R"(\d{1,3}(?:\.\d{1,3}){3})",
     {.digits = 4, .dots = 3}, is_ip_address, 1, true},
    {"ip_address", R"((?i:[0-9a-f]{4}(?:(?::[0-9a-f]{1,4}){7}|(?::[0-9a-f]{1,4})*:(?::[0-9a-f]{1,4})+)))",
     {.digits = 1, .colons = 2}, is_ip_address, 1, true},
});
// clang-format on

constexpr auto kPersonalNames = std::to_array<PersonalName>({
    {"email", "email,e mail,emailaddress,mail address"},
    {"ip_address", "ip,ipv 4,ipv 6,ipaddress"},
    {"phone", "phone,telephone,tel,mobile,cellphone,fax,msisdn,phonenumber,contact number"},
    {"card", "card,cardnumber,creditcard,cc number,cc num"},
    {"iban", "iban,bank account"},
    {"ssn", "ssn,social security"},
    {"aadhaar", "aadhaar,aadhar"},
    {"pan", "pan"},
    {"official_id",
     "passport,national id,tax id,taxpayer id,drivers license,driver license,"
     "driving licence"},
    {"birth_date", "dob,birthdate,birthday,birth date,date of birth"},
    {"address", "address,street"},
    {"person_name",
     "surname,forename,fname,lname,firstname,lastname,fullname,first name,last name,full name,"
     "middle name,given name,family name,maiden name,customer name,client name,"
     "patient name,employee name,applicant name,contact name,user name,username"},
});

}  // namespace

CellShape CellShape::of(std::string_view cell) {
  CellShape shape;
  for (const char c : cell) {
    shape.digits += static_cast<size_t>(c >= '0' && c <= '9');
    shape.capitals += static_cast<size_t>(c >= 'A' && c <= 'Z');
    shape.dots += static_cast<size_t>(c == '.');
    shape.colons += static_cast<size_t>(c == ':');
    shape.ats += static_cast<size_t>(c == '@');
    shape.separators += static_cast<size_t>(c == ' ' || c == '-' || c == '.' || c == '+');
  }
  if (shape.digits >= kShortestLongNumber) shape.longest_number = longest_number_in(cell);
  return shape;
}

bool CellShape::covers(const CellShape& needed) const {
  return digits >= needed.digits && longest_number >= needed.longest_number &&
         capitals >= needed.capitals && dots >= needed.dots && colons >= needed.colons &&
         ats >= needed.ats && separators >= needed.separators;
}

std::span<const PersonalPattern> personal_patterns() { return kPersonalPatterns; }
std::span<const PersonalName> personal_names() { return kPersonalNames; }

}  // namespace assay
