# marks.json to a line for each mark. graben-marks(5) describes the keys.
include "marks";
include "schema";

def hex: ltrimstr("#") | ascii_downcase | if length == 3 then explode | map(., .) | implode else . end;

def owners: {
  width_m: ["road"], max_grade_deg: ["road"], stray_m: ["road"],
  pad_radius_m: ["settlement", "arena", "spawn", "entrance", "landmark", "pass"], height_m: ["pass"],
  generate: ["forest", "settlement", "road"],
  places: ["settlement", "arena", "spawn", "entrance", "landmark"], generated: ["settlement"],
  cover: ["forest"], treeline: ["forest"], patch_m: ["forest"],
  count: ["settlement"], spacing_m: ["settlement"], max_slope_deg: ["forest", "settlement"]
};

def refuse_foreign_keys($path; $kind):
  keys_unsorted[] as $key | owners[$key] // empty | select(any(. == $kind) | not)
  | fail($path + [$key]; "this is for the kind \(map(tojson) | join(" or ")), not \"\($kind)\"");

# `value` is what no two marks may share, or null.
def refuse_repeats($key; value; $why):
  [to_entries[] | {index: .key, value: (.value | value)} | select(.value)]
  | group_by(.value)[] | select(length > 1)
  | fail(["marks", .[1].index, $key]; "\($why) .marks[\(.[0].index)]");

def without_comments: throughout(if type == "object" then with_entries(select(.key | is_comment | not)) else . end);

# A place is known by its name, and a painted one has its mark's, with a number if there are several.
def refuse_taken_names:
  map(.name) as $marks
  | [to_entries[] | .key as $mark | .value.places // [] | to_entries[] | {path: ["marks", $mark, "places", .key], name: .value.name}]
  | (group_by(.name)[] | select(length > 1) | fail(.[1].path + ["name"]; "this is also the name of \(.[0].path | path_text)")),
    (.[] | select(.name | (., sub(" [0-9]+$"; "")) | IN($marks[]))
     | fail(.path + ["name"]; "a mark's name, alone or with a number, is that of a painted place; choose another"));

def place($tag): "\($tag) \(.position_m[0]) \(.position_m[1]) \(.name)";

def generated_towns:
  select(.generate and .generated and (.generated.recipe | without_comments) == (.generate | without_comments))
  | .generated | "generated \(.seed // -1) \(.width_km)", (.places[] | place("town"));

def spec:
  {color: (.color | hex), width_m, max_grade_deg, stray_m, pad_radius_m, height_m, coast_jitter}
  + (.generate | if . then {generate: 1, cover, treeline, patch_m, count, spacing_m, max_slope_deg} else {} end)
  | [to_entries[] | select(.value) | "\(.key)=\(.value)"] | join(",");

run(object({marks: list(marks_mark; 0; 1000000)}) | requiring(["marks"]);
  .marks
  | (select(length > 255) | fail(["marks"]; "\(length) marks are more than the 255 that an 8-bit index holds; merge some")),
    refuse_repeats("name"; .name; "this is also the name of"),
    refuse_repeats("color"; .color | hex; "this is also the color of"),
    refuse_repeats("generate"; .kind == "road" and .generate != null; "only one road can be generated, and there is already"),
    refuse_taken_names,
    (to_entries[] | ["marks", .key] as $path | .value | .kind as $kind
     | refuse_foreign_keys($path; $kind), (.generate // empty | refuse_foreign_keys($path + ["generate"]; $kind)),
       (select(.name == "none") | fail($path + ["name"]; "\"none\" is the name of blank; choose another")),
       (select($kind == "pass" and .height_m == null) | fail($path; "a pass needs its \"height_m\"")),
       "mark \($kind) \(spec) \(.name)",
       (.data // empty | "data \(without_comments | tojson)"),
       (.generate.not_classes[]? | "avoid \(.)"),
       (.places[]? | place("place")), generated_towns))
