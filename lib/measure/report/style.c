#include "measure/report/style.h"

// clang-format off
static const char GENERAL[] =
    ":root{color-scheme:light dark;--page:#f5f3ee;--card:#fff;--ink:#22282e;--soft:#5d6771;"
        "--rule:#e2dfd7;--blank:#e8edf1;--good:#26794a;--fair:#9a6200;--bad:#c0334a;--calm:#2a68a6}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#15181c;--card:#1f242a;--ink:#e6e8ea;"
        "--soft:#9aa4ae;--rule:#343b43;--blank:#2a323b;"
        "--good:#5cc288;--fair:#e3ac4a;--bad:#f0788a;--calm:#7db4ec}}\n"
    "body{margin:0 auto;max-width:1440px;padding:clamp(14px,3vw,28px);background:var(--page);"
        "color:var(--ink);font:15px/1.45 system-ui,sans-serif;font-variant-numeric:tabular-nums}\n"
    "header{display:flex;flex-wrap:wrap;gap:0 16px;align-items:baseline}header p{margin:0}\n"
    "h1{margin:0;font-size:24px;overflow-wrap:anywhere}\n"
    "h2{margin:32px 0 10px;font-size:20px}h3{margin:0 0 8px;font-size:15px}\n"
    "a{color:var(--calm)}header p,figcaption,small,thead,.aside{color:var(--soft)}\n"
    "figcaption,small,.aside{font-size:13px;font-weight:400}.aside{max-width:62em;margin:8px 0 12px}\n"
    "figure,pre{margin:0;padding:14px;background:var(--card);border:1px solid var(--rule);"
        "border-radius:8px;overflow-x:auto}\n"
    "pre{font-size:12px;white-space:pre-wrap;overflow-wrap:anywhere}\n"
    "img{display:block;width:100%;max-height:880px;object-fit:contain;border-radius:4px;"
        "background:var(--blank)}\n"
    "i{display:inline-block;width:11px;height:11px;margin-right:6px;border-radius:3px;"
        "box-shadow:0 0 0 1px #8888}\n";

static const char NEWS[] =
    ".verdict{margin:14px 0 16px;padding:14px 18px;border-radius:8px;border-left:6px solid var(--tone);"
        "background:color-mix(in srgb,var(--tone) 13%,var(--card));"
        "font-size:clamp(18px,2.3vw,26px);font-weight:600;line-height:1.25}\n"
    ".sound{--tone:var(--good)}.flawed{--tone:var(--fair)}.unsound{--tone:var(--bad)}\n"
    ".overview{display:flex;flex-wrap:wrap;gap:16px;align-items:flex-start}\n"
    ".notes{flex:1 1 300px;min-width:0}.notes:empty{display:none}\n"
    ".notes h2{margin:16px 0 8px;font-size:16px}.notes h2:first-child{margin-top:0}\n"
    ".notes ol{margin:0;padding:0;list-style:none;display:grid;gap:8px}\n"
    ".notes li{display:flex;gap:10px;padding:10px 12px;background:var(--card);"
        "border:1px solid var(--rule);border-radius:8px;font-size:14px}\n"
    ".notes li:target{outline:2px solid var(--ink)}.notes p{margin:0;overflow-wrap:anywhere}\n"
    ".sentence::first-letter{text-transform:uppercase}\n"
    ".remedy{display:block;margin-top:4px}.remedy::before{content:'What to do: ';font-weight:600}\n"
    ".problems,.problem{--pin:#c0334a}.remarks,.remark{--pin:#2a68a6}\n"
    ".tag,.pin{flex:none;width:24px;height:24px;border-radius:50%;background:var(--pin);color:#fff;"
        "font:700 12px/24px system-ui,sans-serif;text-align:center;text-decoration:none}\n"
    "span.tag{background:none;color:inherit;box-shadow:inset 0 0 0 2px var(--pin)}\n"
    ".views{display:grid;gap:14px;grid-template-columns:repeat(auto-fill,minmax(min(280px,40%),1fr))}\n"
    ".views img{aspect-ratio:16/9;object-fit:cover;margin-bottom:4px;border-radius:8px}\n"
    ".button{display:inline-block;padding:7px 14px;border:1px solid;border-radius:8px;"
        "font-weight:600;text-decoration:none}\n";

/* The widths of the tiers are those of sheet.c. A pin's corner is its point. */
static const char MAP[] =
    ".atlas{flex:2.4 1 580px;min-width:0;position:sticky;top:12px}\n"
    ".map{position:relative;margin:auto;width:min(100%,var(--aspect)*max(82vh,480px));"
        "container-type:inline-size}\n"
    ".map img{max-height:none;object-fit:fill;border-radius:8px}\n"
    ".map svg{position:absolute;inset:0;width:100%;height:100%;fill:none;"
        "stroke-linecap:round;stroke-linejoin:round}\n"
    ".map path{vector-effect:non-scaling-stroke}.rivers{stroke:#2a6fbd}\n"
    ".lakes{fill:#6fb4e0;fill-rule:evenodd;stroke:#2a6fbd;stroke-width:.6}\n"
    ".roads{stroke:#8a2b12;stroke-width:1.4;filter:drop-shadow(0 0 .6px #fff)}\n"
    ".legend{margin:6px 0 0;text-align:center;max-width:none}.legend span{white-space:nowrap}\n"
    ".atlas:not(:has(.waters)) .of-waters,.atlas:not(:has(.roads)) .of-marks{display:none}\n"
    ".legend i{margin-left:14px;box-shadow:none;vertical-align:middle;border-radius:1px;width:18px;height:2px}\n"
    ".legend .lake{height:9px;border-radius:4px}.legend .town{width:7px;height:7px;border-radius:50%}\n"
    ".place,.pin,.scale{position:absolute}\n"
    ".place{width:6px;height:6px;margin:-3px;border-radius:50%;background:#1b1b1b;"
        "box-shadow:0 0 0 1.5px #fff}\n"
    ".place b,.scale{color:#fff;font:600 12px/14px system-ui,sans-serif;white-space:nowrap;"
        "text-shadow:0 0 2px #000,0 0 2px #000,0 0 3px #000,0 1px 4px #000}\n"
    ".place b{display:none;position:absolute;left:10px;top:-4px;z-index:1}"
        ".left b{left:auto;right:10px}\n"
    ".tier0 b,.place:hover b{display:block}\n"
    "@container(min-width:560px){.tier1 b{display:block}}\n"
    "@container(min-width:860px){.tier2 b{display:block}}\n"
    "@container(min-width:1200px){.tier3 b{display:block}}\n"
    ".scale{left:12px;bottom:10px;padding-bottom:2px;border-bottom:3px solid #fff;"
        "box-shadow:0 1px 0 #000a}\n"
    ".pin{z-index:2;margin-top:-24px;border-bottom-left-radius:0;transform-origin:0 100%;"
        "rotate:calc(var(--turn)*90deg - 45deg);box-shadow:0 0 0 2px #fff,0 0 6px 2px #0008;"
        "scroll-margin:40vh}\n"
    ".pin span{display:block;rotate:calc(45deg - var(--turn)*90deg)}\n"
    ".pin:target,.pin:hover,.pin:focus{z-index:3;scale:1.4}\n";

static const char COMPARISON[] =
    ".beside{display:grid;gap:10px 28px;grid-template-columns:repeat(4,minmax(0,1fr));"
        "margin-bottom:8px;padding:12px 16px}\n"
    "@media(max-width:760px){.beside{grid-template-columns:repeat(2,minmax(0,1fr));gap:12px 16px}}\n"
    ".beside h3{margin:0;overflow-wrap:anywhere}.beside small{display:block}\n"
    ".gauge b{font-size:19px}.gauge em{font-style:normal;color:var(--ink)}.whole{margin:20px 0 0}\n"
    ".gauge .beyond{color:var(--fair);font-weight:600}\n"
    ".bar{position:relative;height:8px;margin:4px 0;border-radius:4px;background:var(--blank)}\n"
    ".bar span{position:absolute;height:100%;min-width:2px;border-radius:4px;background:var(--good);"
        "opacity:.35}\n"
    ".bar .ours{top:-3px;width:4px;height:14px;margin-left:-2px;background:var(--ink);opacity:1}\n";

static const char DETAIL[] =
    "details{border-top:1px solid var(--rule)}details[open]{padding-bottom:18px}\n"
    "summary{padding:10px 0;font-size:16px;font-weight:600;cursor:pointer}\n"
    ".cards{display:grid;gap:14px;grid-template-columns:repeat(auto-fill,minmax(min(340px,100%),1fr))}\n"
    ".flow{columns:340px;gap:14px}.flow figure{margin-bottom:14px;break-inside:avoid}\n"
    "table{width:100%;border-collapse:collapse}th{font-weight:400;vertical-align:bottom}\n"
    "td,th{padding:4px 8px;text-align:right}td{white-space:nowrap}\n"
    "td:first-child,th:first-child{text-align:left}.flow td:first-child{white-space:normal}\n"
    "tbody tr{border-top:1px solid var(--rule)}\n"
    ".key{display:flex;flex-wrap:wrap;gap:2px 12px;margin-top:8px}\n"
    ".ends{display:flex;justify-content:space-between}\n"
    ".ramp{height:10px;margin:10px 0 3px;border-radius:3px;box-shadow:0 0 0 1px var(--rule)}\n"
    "svg text{font-size:13px;fill:var(--soft)}.rule{stroke:var(--rule)}\n"
    ".area{fill-opacity:.3;stroke-width:1.5;stroke-linejoin:round}\n"
    ".fit{fill:none;stroke-width:1.5;stroke-dasharray:6 4}circle{stroke:var(--ink);stroke-width:.6}\n";
// clang-format on

void page_add_style(Text *html) {
    text_add(html, "<style>\n%s%s%s%s%s</style>", GENERAL, NEWS, MAP, COMPARISON, DETAIL);
}
