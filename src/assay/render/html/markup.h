#pragma once

// HTML and SVG in which a string can only be text. Tags and attributes' names must be constants of
// the program; everything else is escaped on its way in.

#include <initializer_list>
#include <string>
#include <string_view>

namespace assay::html {

struct Literal {
  consteval Literal(const char* constant) : text(constant) {}

  std::string_view text;
};

struct Attribute {
  Literal name;
  std::string value;  // The attribute is left out if this is empty.
};

class Markup {
 public:
  Markup() = default;
  Markup(std::string_view text);
  Markup(const std::string& text) : Markup(std::string_view(text)) {}
  Markup(const char* text) : Markup(std::string_view(text)) {}

  static Markup verbatim(Literal source);

  Markup& operator+=(const Markup& more);
  bool empty() const { return source_.empty(); }
  const std::string& source() const { return source_; }

 private:
  friend Markup element(Literal tag, std::initializer_list<Attribute> attributes,
                        const Markup& content);

  std::string source_;
};

Markup operator+(Markup left, const Markup& right);

Markup element(Literal tag, std::initializer_list<Attribute> attributes,
               const Markup& content = {});
Markup wrap(Literal tag, const Markup& content);
Markup wrap(Literal tag, std::string_view css_class, const Markup& content);

}  // namespace assay::html
