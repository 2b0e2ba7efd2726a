# An export's Region.json, flattened for graben check. Heights and places are worked out from the
# numbers that each engine is told, so that a wrong scale shows as wrong ground.
def name: if type == "string" and test("^[A-Za-z0-9._/-]+\\z") then . else error("\(tojson[:60]) is not a file's name") end;
def numbers: map(if type == "number" then tostring else error("a number is missing") end) | join(" ");

# The spacing, and the heights of the ends of the codes.
def scales:
  if .engine == "unreal" then
    [.scale[0] / 100, (.location[2] - 256 * .scale[2]) / 100, (.location[2] + 256 * .scale[2]) / 100]
  elif .engine == "unity" then
    [.terrain_size[0] / (.size - 1), .tiles[0].location[1], .tiles[0].location[1] + .terrain_size[1]]
  elif .engine == "godot" then [.vertex_spacing] + .r16_range
  else [.scale[0]] + .elevation_m end;

# A tile's north-west vertex on the engine's level axes, and how far it is above the first tile.
def corner($all):
  if $all.engine == "unreal" then [.location[0], .location[1], .location[2] - $all.location[2]]
  elif $all.engine == "unity" then
    [.location[0], .location[2] + $all.terrain_size[2], .location[1] - $all.tiles[0].location[1]]
  elif $all.engine == "godot" then [.import_position[] * $all.vertex_spacing, 0]
  else [.location[0], .location[2], .location[1]] end;

def faults:
  if .engine == "unreal" then
    (select(.scale[0] != .scale[1]) | "the X and Y scales differ"),
    ((if .shared_edges then [.size - 1, .size - 1] else [.columns * .size, .rows * .size] end) as $quads
     | .components | select([.per_landscape[] * .sections * .quads] != $quads)
     | "the components do not make up the size")
  elif .engine == "unity" then select(.terrain_size[0] != .terrain_size[2]) | "the terrain is not square"
  elif .engine == "jolt" then select(.scale != [.scale[0], 1, .scale[0]]) | "the scale is uneven"
  else empty end;

def files($channels):
  "file height \(.height | name) -1",
  (("flow", "wear", "deposit", "holes", "control", "materials") as $key
   | .[$key] // empty | "file \($key) \(name) -1"),
  (.layers as $layers | .weights | range(length) as $i
   | "file weights \(.[$i] | name) \([range($channels) as $c | $layers[$channels * $i + $c] // -1] | numbers)");

try [
  [inputs] | if length == 1 then .[0] else error("it is not one JSON value") end
  | . as $all
  | "engine \(.engine | name)",
    "region \([.size, (if .shared_edges then 1 else 0 end), .columns, .rows, (.layers | length), .max_layers,
               .spacing_m, .window_m[0], .window_m[1] + .window_m[3], .heights_m[0, 1]]
              + scales | numbers)",
    (faults | "fault \(.)"),
    (.tiles | sort_by(.y, .x)[] | corner($all) as [$a, $b, $up]
     | "tile \([.x, .y, ($all.world_to_map | .east_m, .north_m | .[0] * $a + .[1] * $b + .[2]), $up] | numbers)",
       files(if $all.engine == "unity" then 4 else 1 end))
] catch ["error \(tostring | gsub("\\s+"; " "))"]
| .[]
