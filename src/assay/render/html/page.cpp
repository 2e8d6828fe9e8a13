#include "assay/render/html/page.h"

#include "assay/base/sha256.h"
#include "assay/render/html/parts.h"
#include "assay/render/html/style.h"

namespace assay::html {
namespace {

std::string hex_to_base64(const std::string& hex) {
  constexpr std::string_view kAlphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string encoded;
  // Three hexadecimal digits hold as many bits as two of these.
  for (size_t at = 0; at < hex.size(); at += 3) {
    const std::string digits = hex.substr(at, 3);
    const size_t bits = std::stoul(digits, nullptr, 16) << (4 * (3 - digits.size()));
    encoded += kAlphabet[bits >> 6U];
    if (digits.size() > 1) encoded += kAlphabet[bits & 63U];
  }
  encoded.append((4 - encoded.size() % 4) % 4, '=');
  return encoded;
}

Markup head_of(const Page& page) {
  const Markup style = style_sheet();
  const std::string policy = "default-src 'none'; style-src 'sha256-" +
                             hex_to_base64(sha256(style.source())) +
                             "'; img-src data:; base-uri 'none'; form-action 'none'";
  return element("meta", {{"charset", "utf-8"}}) +
         element("meta", {{"http-equiv", "Content-Security-Policy"}, {"content", policy}}) +
         element("meta",
                 {{"name", "viewport"}, {"content", "width=device-width, initial-scale=1"}}) +
         wrap("title", page.title) +
         // Without an icon, a browser asks the server for one.
         element("link", {{"rel", "icon"}, {"href", "data:,"}}) + wrap("style", style);
}

}  // namespace

std::string render_page(const Page& page) {
  Markup contents;
  Markup sections;
  for (const Section& section : page.sections) {
    if (section.body.empty()) continue;
    contents += wrap("li", link_to(section.id, section.heading));
    sections +=
        element("section", {{"id", section.id}}, wrap("h2", section.heading) + section.body);
  }
  const Markup body =
      wrap("header", wrap("strong", "Assay") + " " + wrap("span", page.subject)) +
      wrap("main", page.opening +
                       element("nav", {{"aria-label", "Contents"}}, wrap("ul", contents)) +
                       sections) +
      wrap("footer", page.footer);
  const Markup document =
      element("html", {{"lang", "en"}}, wrap("head", head_of(page)) + wrap("body", body));
  return "<!DOCTYPE html>\n" + document.source() + '\n';
}

}  // namespace assay::html
