# legend.json to the flags of classify and uplift. graben-world(5) describes the keys.
include "schema";

def rate: number(-1000; 1000);

def class:
  object({
    name: line(200),
    color: either([color, list(color; 1; 256)]),
    sea: flag,
    stroke: flag,
    transparent: flag,
    depth_m: number(0; 100000),
    uplift_mm_yr: rate,
    k_mult: number(0; 1000000),
    lithology_mix: (number(0; 1) | later),
    massif: (object({floor_mm_yr: rate, fraction: number(0; 1)}) | later),
    faults: (object({per_1000km2: number(0; 1000000), throw_m: number(0; 100000),
                     length_km: number(0; 1000000)}) | later)
  }) | requiring(["name"]);

def kind: if .sea then "sea" elif .stroke then "stroke" else "land" end;

def colors:
  [.color // [] | if type == "array" then .[] else . end
   | ltrimstr("#") | ascii_downcase
   | "#" + if length == 3 then explode | map(., .) | implode else . end];

def check_class($path):
  def refuse($key; $why): if has($key) then fail($path + [$key]; $why) else . end;
  if .sea and .stroke then fail($path; "a class cannot be both sea and a stroke")
  elif colors == [] and (.transparent | not) then fail($path; "the key \"color\" is missing")
  elif kind == "land" and (has("uplift_mm_yr") | not) then
    fail($path; "land needs \"uplift_mm_yr\"; or mark the class \"sea\" or \"stroke\"")
  elif kind == "land" and (.depth_m // 0) != 0 then refuse("depth_m"; "only a sea class has a depth")
  elif kind != "land" and (.uplift_mm_yr // 0) != 0 then refuse("uplift_mm_yr"; "only land is uplifted")
  else . end;

# `values` lists, for one class, what no other class may have too.
def refuse_shared($key; values):
  ([to_entries[] | .key as $index | .value | [values] | unique[] | {index: $index, value: .}]
   | group_by(.value) | map(select(length > 1))[0]) as $clash
  | if $clash then
      fail(["classes", $clash[1].index, $key]; "\($clash[0].value | tojson) is also the \($key) of .classes[\($clash[0].index)]")
    else . end;

run(object({classes: list(class; 1; 255)}) | requiring(["classes"]);
  .classes
  | [to_entries[] | .key as $index | .value | check_class(["classes", $index])]
  | refuse_shared("name"; .name)
  | refuse_shared("color"; colors[])
  | refuse_shared("transparent"; .transparent | select(.))
  | if all(kind == "stroke") then fail(["classes"]; "every class is a stroke") else .[] end
  | ("\(kind) \(colors | if . == [] then "none" else join(",") end) \(.name)" | option("classify"; "class")),
    (select(.transparent) | .name | option("classify"; "transparent")),
    ("\(.uplift_mm_yr // 0) \(.k_mult // 1) \(if .sea then .depth_m // 512 else 0 end) \(.name)"
     | option("uplift"; "class")))
