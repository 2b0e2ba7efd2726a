# The schema of a legend, and its flags. graben-legend(5) describes the keys.
include "landscapes";
include "overruling";
include "processes";
include "volcanoes";
include "schema";

# Köppen's codes start with a capital, and the names of biomes do not.
def covers(is_wanted): tools.climate.class.keys | without("snow", "wetness") | keys_unsorted | map(select(is_wanted));

def surface:
  object((tools.tile.class.keys | only("rocky", "gullied")) + (tools.climate.class.keys | only("snow", "wetness")) + {
    bedding: object(tools.tile.class.keys | only("thickness_m", "dip_deg", "strike_deg")),
    biome: choice(covers(. >= "a")),
    koppen: choice(covers(. < "a"))
  });

def process_keys:
  [processes | {(.key): either([flag, if .key == "volcano" then volcano_class else object(tools[.tool].class.keys) end])}]
  | add;

def class:
  tools.uplift.class.keys
  | object(only("depth_m", "level_m", "uplift_mm_yr", "summit_m", "age_myr", "k_mult", "lithology_mix") + {
    name: line(200),
    color: either([color, list(color; 1; 256)]),
    sea: flag,
    stroke: flag,
    lake: flag,
    transparent: flag,
    landscape: choice(landscapes(1) | keys_unsorted),
    rock: line(200),
    surface: surface,
    massif: (object(only("floor_mm_yr", "fraction")) | requiring(.keys | keys_unsorted)),
    faults: (tools.faults.class | requiring(.keys | keys_unsorted))
  } + process_keys) | requiring(["name"]);

def kind: if .sea then "sea" elif .stroke then "stroke" else "land" end;

def colors:
  [.color // [] | if type == "array" then .[] else . end
   | ltrimstr("#") | ascii_downcase
   | "#" + if length == 3 then explode | map(., .) | implode else . end];

# Summits stand about 5.5 U / K high, with K = 2e-5 k_mult. The solver's fit starts from this.
def uplift: .uplift_mm_yr // (if .summit_m then [.summit_m * (.k_mult // 1) * 0.02 / 5.5, 1000] | min else null end);

def check_class($path):
  def refuse($key; $why): if has($key) and .[$key] != 0 then fail($path + [$key]; $why) else . end;
  def refuse_all($keys; $why): reduce $keys[] as $key (.; refuse($key; $why));
  if [.sea, .stroke, .lake | select(.)] | length > 1 then
    fail($path; "a class can be only one of \"sea\", \"stroke\" and \"lake\"")
  elif colors == [] and (.transparent | not) then fail($path; "the key \"color\" is missing")
  elif .surface.bedding | .strike_deg and .dip_deg == null then
    fail($path + ["surface", "bedding", "strike_deg"]; "a strike needs a \"dip_deg\"")
  elif has("level_m") and (.lake | not) then fail($path + ["level_m"]; "only a lake has a level")
  elif .rock // "" | contains("=") then fail($path + ["rock"]; "a rock's name cannot hold \"=\"")
  elif .landscape and (.sea or .stroke or .lake) then fail($path + ["landscape"]; "only dry land can have this")
  elif kind != "land" then
    refuse_all(["uplift_mm_yr", "summit_m", "age_myr", "lithology_mix", "massif", "faults", "surface", "rock", processes.key]; "only land can have this")
  elif uplift == null and .lake then
    refuse_all(["k_mult", "lithology_mix", "massif"]; "a lake with no \"uplift_mm_yr\" takes this from the land around it")
  elif uplift == null then
    fail($path; "land needs \"landscape\", \"uplift_mm_yr\" or \"summit_m\"; or mark the class \"sea\", \"lake\" or \"stroke\"")
  else . end
  | if .sea or .lake then . else refuse("depth_m"; "only a sea or a lake has a depth") end;

# The values of the layer "lake".
def lake_code:
  if .lake then (if has("level_m") then 2 else 1 end) elif .sea and .lake == false then 3 else null end;

# One flag "KEY=VALUE,... NAME" for a class, from the values that are not null.
def spec($tag; $values):
  "\($values | [to_entries[] | select(.value != null) | "\(.key)=\(.value)"] | join(",")) \(.name)"
  | option($tag; "class");

# `values` lists, for one class, what no other class may have too.
def refuse_shared($key; values):
  ([to_entries[] | .key as $index | .value | [values] | unique[] | {index: $index, value: .}]
   | group_by(.value) | map(select(length > 1))[0]) as $clash
  | if $clash then
      fail(["classes", $clash[1].index, $key]; "\($clash[0].value | tojson) is also the \($key) of .classes[\($clash[0].index)]")
    else . end;

def flags:
  ("\(kind) \(colors | if . == [] then "none" else join(",") end) \(.name)" | option("classify"; "class")),
  (select(.transparent) | .name | option("classify"; "transparent")),
  spec("uplift"; {
    uplift_mm_yr: uplift, k_mult: (.k_mult // 1), lithology_mix,
    floor_mm_yr: .massif.floor_mm_yr, fraction: .massif.fraction,
    sea: (if .sea then 1 else null end), lake: lake_code,
    depth_m, level_m, age_myr, summit_m}),
  (select(.rock) | "\(.rock)=\(.name)" | option("uplift"; "class-rock")),
  spec("faults"; .faults | {per_1000km2: (.per_1000km2 // 0), throw_m, length_km}),
  (.surface as $surface
   | ($surface | {rocky, gullied} + (.bedding | {thickness_m, dip_deg, strike_deg})) as $ground
   | ($surface | {snow, wetness} + ([.biome, .koppen | strings | {(.): 1}] | add)) as $cover
   | (select(any($ground[]; .)) | spec("tile"; $ground)), (select(any($cover[]; .)) | spec("covers"; $cover))),
  ((.surface | .biome // .koppen // empty) as $own | spec("icesheets"; {ice: (if $own == "ice" or $own == "EF" then 1 else 0 end)}));

def process_flags:
  processes as $process | . as $class | .[$process.key] | select(.)
  | (objects // {} | with_entries(select(.key | is_comment | not)) | to_entries | sort_by(.key) | from_entries) as $values
  | "make \($process.tool) := yes", ($class | spec($process.tool; $values));

# What graben plan cannot tell from the rates.
def landform_flag:
  [(.strata | objects | select(.tableland != 0) | {caprock_m}),
   (.glaciers | select(.) | {glaciers: 1}),
   (.volcano | select(.) | objects // {} | {height_m, radius_m, volcano: ({shield: 1, caldera: 2}[.kind // ""] // 0)})] as $forms
  | select(any($forms[][]; .)) | spec("plan"; $forms | add);

def landscape_flag: select(.landscape) | {name} + ({color} | select(.color) // {}) + . | tojson | option("plan"; "landscape");

def legend: object({classes: list(class; 1; 255)}) | requiring(["classes"]);

def checked($schema): check($schema; []), .;

def legend_flags:
  .classes
  | [to_entries[] | .key as $index | .value | check_class(["classes", $index]) | volcano_summit]
  | refuse_shared("name"; .name)
  | refuse_shared("color"; colors[])
  | refuse_shared("transparent"; .transparent | select(.))
  | if all(kind == "stroke") then fail(["classes"]; "every class is a stroke") else . end
  | (select(any(.faults.per_1000km2 > 0)) | "make faults := yes"),
    (select(any(.surface | .biome or .koppen or .snow or .wetness)) | "make covers := yes"),
    (select(any(.surface.snow)) | "make snow := snow"),
    (select(any(.summit_m)) | "make fit := yes"),
    (.[] | flags, process_flags, landform_flag, landscape_flag);
