# layers.json, which says what maps graben atlas draws, as lines of "TAG words".
include "schema";

def styles: ["relief", "biome", "satellite", "parchment", "koppen", "climate"];
def projections: ["plain", "equal_earth", "orthographic"];

def layer:
  object({
    name: line(48), style: choice(styles), exaggeration: number(0; 1000),
    contour_m: either([number(0.001; 1000000), flag]),
    rivers: flag, roads: flag, markers: flag, woods: flag, ornaments: flag, mountains: flag, graticule: flag,
    projection: choice(projections), centre_deg: list(number(-180; 180); 2; 2)
  }) | requiring(["style"]);

def marker: object({name: line(200), position_m: position_m, town: flag}) | requiring(["position_m"]);

def atlas:
  object({
    title: line(200), size_px: integer(16; 8192), merge_px: number(0; 8192),
    layers: list(layer; 1; 32), markers: list(marker; 0; 10000), names: {type: "object"},
    regions: object({size_px: integer(4; 1024), count: integer(1; 255)})
  });

def bit($default): if . == null then $default else . end | if . then 1 else 0 end;

def refuse_bad_names:
  map(.name // .style) as $names
  | range(length) as $i | ($names[$i] | ascii_downcase) as $name
  | if $name | test("^[a-z0-9][a-z0-9_-]*\\z") and (test("^(con|prn|aux|nul|(com|lpt)[0-9])\\z") | not) | not then
      fail(["layers", $i, "name"]; "it names a file, so keep to letters, digits, _ and -, and avoid those of devices")
    elif $name == "regions" or any($names[:$i][]; ascii_downcase == $name) then
      fail(["layers", $i]; "the name \"\($names[$i])\" is taken; give this layer another \"name\"")
    else empty end;

def refuse_bad_centres:
  range(length) as $i | .[$i] | select(.centre_deg)
  | if .projection | IN("equal_earth", "orthographic") | not then
      fail(["layers", $i, "centre_deg"]; "needs the projection equal_earth or orthographic")
    elif .centre_deg[1] | fabs > 90 then fail(["layers", $i, "centre_deg"]; "is [longitude, latitude], and a latitude is from -90 to 90")
    elif .projection == "equal_earth" and .centre_deg[1] != 0 then
      fail(["layers", $i, "centre_deg"]; "Equal Earth is centred on the equator, so its latitude must be 0")
    else empty end;

# -2 leaves a choice to the ground, and -1 stands for a round interval, or for no projection.
def layer_line:
  (.style == "parchment") as $inked | .style as $style
  | (.projection // if $style == "climate" then "plain" else null end) as $projection
  | ($projection == "orthographic" and $style == "satellite") as $in_space
  | def or_by_ground(value): if . == null and $inked then -2 else value end;
  ["layer", (styles | index($style)), .exaggeration // 1,
   (.contour_m | or_by_ground(if type == "number" then . else 0 - bit(false) end)),
   (.rivers | bit($style | IN("relief", "biome", "parchment"))), (.roads, .markers, .woods | bit($inked)),
   (.ornaments | bit($inked or $projection)), (.mountains | or_by_ground(bit(false))),
   (.graticule | if $projection then bit($in_space | not) else or_by_ground(bit(false)) end),
   (if $projection then projections | index($projection) else -1 end),
   (.centre_deg | bit(false), (. // [0, 0])[]), .name // .style]
  | map(tostring) | join(" ");

run(atlas;
  (.layers // [] | refuse_bad_names, refuse_bad_centres, (.[] | layer_line)),
  "sheet \(.size_px // 2048) \(.merge_px // -1) \(.regions.size_px // 256) \(.regions.count // 64) \(.title // "")",
  (.names // {} | to_entries[] | select(.key | is_comment | not) | .key as $key
   | (.key, (.value | select(. != "")) | check(line(200); ["names", $key])), "name \(.key)\t\(.value)"),
  (.markers[]? | "marker \(.position_m[0]) \(.position_m[1]) \(.town | bit(true)) \(.name // "")"))
