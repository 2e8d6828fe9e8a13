#include "assay/render/html/style.h"

namespace assay::html {
namespace {

constexpr const char* kColours = R"css(
:root { color-scheme: light dark; --paper: #fff; --panel: #f4f5f7; --ink: #1a1f27; --soft: #555e6b;
  --rule: #d6dae0; --blue: #235a97; --red: #b3261e; --amber: #8f5400; --green: #1c6b3c;
  --pale: #d3d8df; }
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #14171c; --panel: #1e232a; --ink: #e7eaee; --soft: #a5aebb; --rule: #39414c;
    --blue: #7db1ee; --red: #ff9088; --amber: #eab45c; --green: #72cf97; --pale: #444d59; }
}
.neutral { --tone: var(--soft); --sign: "○"; }
.good { --tone: var(--green); --sign: "✓"; }
.caution { --tone: var(--amber); --sign: "◇"; }
.warning { --tone: var(--amber); --sign: "▲"; }
.bad { --tone: var(--red); --sign: "✕"; }
)css";

constexpr const char* kText = R"css(
* { box-sizing: border-box; }
html { font: 100%/1.5 system-ui, "Segoe UI", Roboto, Helvetica, Arial, sans-serif;
  -webkit-text-size-adjust: 100%; }
body { max-width: 54rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; background: var(--paper);
  color: var(--ink); overflow-wrap: anywhere; }
h1 { margin: .6rem 0; font-size: clamp(1.45rem, 5vw, 2rem); line-height: 1.2; }
h2 { margin: 0 0 .6rem; font-size: 1.3rem; line-height: 1.25; }
h3 { margin: 1.6rem 0 .3rem; font-size: 1rem; }
p { margin: .5rem 0; }
ol, ul { margin: .5rem 0; padding-left: 1.6rem; }
li { margin: .35rem 0; }
a { color: var(--blue); text-underline-offset: .15em; }
bdi { font-weight: 600; white-space: pre-wrap; }
code, pre { font-family: ui-monospace, Menlo, Consolas, monospace; font-size: .875em; }
code.flag { white-space: nowrap; }
pre { margin: .5rem 0 1rem; padding: .75rem; border: 1px solid var(--rule); border-radius: 4px;
  background: var(--panel); white-space: pre-wrap; user-select: all; }
pre.source { margin: 0 0 .5rem; padding: .35rem .6rem; user-select: text; }
.place { overflow-wrap: anywhere; }
small, .note, summary, footer { color: var(--soft); font-size: .875rem; }
summary { padding: .2rem 0; cursor: pointer; }
)css";

constexpr const char* kLayout = R"css(
header { margin-bottom: 1.25rem; color: var(--soft); }
header strong { margin-right: .5rem; color: var(--ink); letter-spacing: .14em;
  text-transform: uppercase; }
section, footer { margin-top: 2.25rem; padding-top: 1.25rem; border-top: 1px solid var(--rule); }
nav ul { display: flex; flex-wrap: wrap; gap: 0 1.1rem; margin-top: 1.25rem; padding: 0;
  font-size: .875rem; list-style: none; }
.verdict { padding: 1rem 1.25rem; border-left: 6px solid var(--tone); background: var(--panel); }
.verdict + h2, .figures + h2 { margin-top: 1.5rem; }
.labels { display: flex; flex-wrap: wrap; align-items: baseline; gap: .2rem .8rem; margin: 0;
  color: var(--soft); font-size: .875rem; font-weight: 400; }
.badge { padding: .05rem .5rem; border: 1.5px solid var(--tone); border-radius: 4px;
  color: var(--tone); font-size: .78rem; font-weight: 700; letter-spacing: .04em;
  text-transform: uppercase; white-space: nowrap; }
.badge::before { content: var(--sign) " "; }
.callout { margin: 1rem 0; padding: .4rem 1rem; border: 1.5px dashed var(--soft);
  border-radius: 4px; }
.callout ul { padding-left: 1.1rem; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: 1rem;
  margin: 1.25rem 0; }
.figures div { padding-top: .4rem; border-top: 2px solid var(--ink); }
.figures dt { font-size: .875rem; font-weight: 600; }
.figures dd { margin: 0; color: var(--soft); font-size: .8rem; line-height: 1.35; }
.figures .value { color: var(--ink); font-size: 1.9rem; font-weight: 600; }
article { margin: 1.1rem 0; padding: .1rem 0 .1rem 1rem; border-left: 3px solid var(--tone); }
article p { margin: .35rem 0; }
article:target { background: var(--panel); }
.facts { display: grid; grid-template-columns: minmax(6.5rem, 26%) minmax(0, 1fr); gap: .3rem 1rem;
  margin: .5rem 0; font-size: .9rem; }
.facts dt { color: var(--soft); }
.facts dd { margin: 0; }
.facts ul, .facts li { margin: 0; padding: 0; list-style: none; }
.table { margin: .5rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .875rem; }
th, td { padding: .35rem .5rem; border-bottom: 1px solid var(--rule); text-align: left;
  vertical-align: top; overflow-wrap: normal; }
th { color: var(--soft); font-weight: 600; vertical-align: bottom; }
th:first-child, td:first-child { min-width: 5.2rem; padding-left: 0; overflow-wrap: anywhere; }
td small { display: block; font-size: .78rem; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
)css";

constexpr const char* kCharts = R"css(
figure { margin: 1.5rem 0; }
figure .note { margin: .5rem 0 0; }
figcaption { font-weight: 600; }
svg { overflow: visible; }
svg.chart { display: block; }
svg text { fill: var(--ink); font-size: 14px; }
svg .amount { font-weight: 600; font-variant-numeric: tabular-nums; }
svg .tick { fill: var(--soft); font-size: 12px; }
.track { fill: var(--panel); }
.grid { stroke: var(--rule); }
.origin { stroke: var(--soft); }
.solid { fill: var(--blue); }
.pale { fill: var(--pale); stroke: var(--soft); }
.stripes { stroke: var(--red); }
.dots { stroke: var(--amber); }
pattern circle { fill: var(--amber); }
.whisker, .marker { stroke: var(--ink); stroke-width: 2; }
.ring { fill: none; stroke: var(--red); stroke-width: 2; }
.legend { display: flex; flex-wrap: wrap; gap: .1rem 1.1rem; margin: .3rem 0; padding: 0;
  color: var(--soft); font-size: .8rem; list-style: none; }
.legend li { display: flex; align-items: center; gap: .4rem; margin: 0; }
.legend svg { flex: none; }
.narrow { display: none; }
)css";

constexpr const char* kMedia = R"css(
@media (max-width: 680px) {
  .wide { display: none; }
  .narrow { display: inline; }
  svg text { font-size: 13px; }
  .verdict { padding: .8rem; }
  table { font-size: .8rem; }
  th, td { padding: .3rem .25rem; }
}
@page { margin: 16mm 14mm; }
@media print {
  :root { color-scheme: light; font-size: 10pt; }
  body { max-width: none; padding: 0 8px; }
  nav, .pointer, figure details, article summary { display: none; }
  article .facts { gap: 0 1rem; }
  article details::details-content { content-visibility: visible; }
  a { color: inherit; text-decoration: none; }
  h2, h3, h2 + p, h3 + p, h2 + p + .note { break-after: avoid; }
  p, figure, article, tr, pre, .callout, .figures, .facts { break-inside: avoid; }
  .table { overflow: visible; }
}
)css";

}  // namespace

Markup style_sheet() {
  return Markup::verbatim(kColours) + Markup::verbatim(kText) + Markup::verbatim(kLayout) +
         Markup::verbatim(kCharts) + Markup::verbatim(kMedia);
}

}  // namespace assay::html
