# zones.json to the shapes that graben layout draws, and the legend of their marks.
# graben-layout(1) describes the keys.
include "marks";
include "schema";

def zone:
  object({
    name: line(190),
    centre_m: position_m,
    bounds_m: list(number(-1e9; 1e9); 4; 4),
    class: line(200),
    kind: choice(["settlement", "arena", "spawn", "entrance", "landmark", "pass", "forest"]),
    height_m: tools.mark.marks.keys.height_m,
    pad_radius_m: tools.mark.marks.keys.pad_radius_m,
    materials: list(line(200); 0; 255),
    mood: {type: "object"}
  }) | requiring(["name", "bounds_m", "class"]);

def zones:
  object({
    size_m: list(number(1; 1e7); 2; 2),
    pixel_m: length_m,
    seed: integer(0; 9007199254740991),
    background: line(200),
    zones: list(zone; 1; 120),
    roads: list(list(line(200); 2; 1000); 0; 1000),
    road: object(marks_mark.keys | {width_m, max_grade_deg, stray_m}),
    rivers: list(list(position_m; 2; 1000); 0; 100),
    marks: list(marks_mark; 0; 13)
  }) | requiring(["size_m", "background", "zones"]);

def centre: .centre_m // (.bounds_m | [(.[0] + .[2]) / 2, (.[1] + .[3]) / 2]);
def within($box): .[0] >= $box[0] and .[0] <= $box[2] and .[1] >= $box[1] and .[1] <= $box[3];

def refuse_faults:
  . as $all | .zones | to_entries[] | .key as $i | ["zones", $i] as $path | .value | . as $zone | .bounds_m as $box
  | (select($box[0] >= $box[2] or $box[1] >= $box[3])
     | fail($path + ["bounds_m"]; "must be west, south, east and north, in that order")),
    (select(centre | within($box) | not) | fail($path + ["centre_m"]; "lies outside the zone's bounds")),
    (select(centre | within([0, 0] + $all.size_m) | not) | fail($path; "the centre of \(.name | tojson) is off the map")),
    (select(.kind == "pass" and .height_m == null) | fail($path; "a pass needs its \"height_m\"")),
    (select(.kind != "pass" and .height_m) | fail($path + ["height_m"]; "this is for the kind \"pass\"")),
    ($all.zones[:$i][]
     | (select(.name == $zone.name) | fail($path + ["name"]; "two zones are called \(.name | tojson)")),
       (([.bounds_m[2], $box[2]] | min) - ([.bounds_m[0], $box[0]] | max)) as $east
       | (([.bounds_m[3], $box[3]] | min) - ([.bounds_m[1], $box[1]] | max)) as $north
       | select($east > 0 and $north > 0)
       | fail($path + ["bounds_m"];
              "\($zone.name | tojson) overlaps \(.name | tojson) by \($east) x \($north) m; parcels may only touch"));

def hex_byte: "0123456789abcdef" as $digits | [(. / 16 | floor), . % 16] | map($digits[.:. + 1]) | add;

# Strides that share no factor with 160 keep these apart, and their blue keeps them from the lines'.
def zone_color($i; $is_centre):
  [$i * 67 % 160 + 60, $i * 101 % 160 + 60, $i * 37 % 80 * 2 + 61]
  | if $is_centre then map(. / 2 | floor) | .[0] = 255 - $i else . end | "#" + (map(hex_byte) | add);

def has_centre($all): .name as $name | (.kind // "forest") != "forest" or has("pad_radius_m") or any($all.roads[]?[]; . == $name);
def pad_radius: .pad_radius_m // (if .kind == "settlement" or .kind == "arena" then 40 else 0 end);

def legend:
  . as $all
  | {marks: [
      {name: "road", kind: "road", color: "#e8c170", stray_m: (.size_m | min / 30)} + .road,
      {name: "river", kind: "river", color: "#3d8fe0"},
      (.zones | to_entries[] | .key as $i | .value | {class, materials: (.materials // []), mood: (.mood // {})} as $data
       | {name: (if has_centre($all) then "\(.name) zone" else .name end), color: zone_color($i; false),
          kind: (if .kind == "forest" then "forest" else "zone" end), data: $data},
         (select(has_centre($all))
          | {name, color: zone_color($i; true), kind: (.kind // "forest" | if . == "forest" then "landmark" else . end),
             pad_radius_m: pad_radius, data: $data} + ({height_m} | select(.height_m) // {}))),
      .marks[]?]};

def numbers: map(tostring) | join(" ");

def roads:
  (.zones | map({key: .name, value: centre}) | from_entries) as $centres
  | .roads // [] | to_entries[] | .key as $road
  | [.value | to_entries[] | .value as $name
     | $centres[$name] // fail(["roads", $road, .key]; "no zone has this name; the nearest is \($centres | keys | nearest($name) | tojson)")]
  | "road #e8c170 \(add | numbers)";

run(zones;
  . as $all
  | refuse_faults,
    (legend.marks | group_by(.name)[] | select(length > 1)
     | fail(["zones"]; "two marks would be called \(.[0].name | tojson); rename the zone")),
    "map \(.size_m + [.pixel_m // (.size_m | max / 1024), .seed // 1] | numbers) \(.background)",
    (.zones | to_entries[] | .key as $i | .value
     | "zone \(zone_color($i; false)) \(zone_color($i; true)) \(.bounds_m + centre + [if has_centre($all) then pad_radius else -1 end] | numbers) \(.class)"),
    (.rivers // [] | to_entries[] | .key as $river | .value
     | (to_entries[] | select(.value | within([0, 0] + $all.size_m) | not) | fail(["rivers", $river, .key]; "is off the map")),
       "river #3d8fe0 \(add | numbers)"),
    roads,
    (legend | "legend {\"marks\": [", "legend   \(.marks | map(tojson) | join(",\nlegend   "))", "legend ]}"))
