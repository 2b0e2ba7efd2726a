# An export's Region.json, flattened for graben check. Heights and places are worked out from the
# numbers that each engine is told, so that a wrong scale shows as wrong ground.
def name: if type == "string" and test("^[A-Za-z0-9._/-]+\\z") then . else error("\(tojson[:60]) is not a file's name") end;
def numbers: map(if type == "number" then tostring else error("a number is missing") end) | join(" ");

def files($channels):
  "file height \(.height | name) -1",
  (("flow", "wear", "deposit", "holes", "control", "materials") as $key
   | .[$key] // empty | "file \($key) \(name) -1"),
  (.layers as $layers | .weights | range(length) as $i
   | "file weights \(.[$i] | name) \([range($channels) as $c | $layers[$channels * $i + $c] // -1] | numbers)");

# Each engine gives three filters:
#   scales  the manifest to its spacing, and the heights of the ends of the codes
#   corner  a tile, with the manifest as $all, to its north-west vertex on the engine's level axes, and how far
#           that is above the first tile
#   faults  the manifest to any sentences on how it contradicts itself
def region(scales; corner; faults; $channels):
  try [
    [inputs] | if length == 1 then .[0] else error("it is not one JSON value") end
    | . as $all
    | "region \([.size, (if .shared_edges then 1 else 0 end), .size_y // .size, .nominal_size // 0,
                 .columns, .rows, (.layers | length), .max_layers,
                 .spacing_m, .window_m[0], .window_m[1] + .window_m[3], .heights_m[0, 1]]
                + scales | numbers)",
      (faults | "fault \(.)"),
      (.tiles | sort_by(.y, .x)[] | ([$all, .] | corner) as [$a, $b, $up]
       | "tile \([.x, .y, ($all.world_to_map | .east_m, .north_m | .[0] * $a + .[1] * $b + .[2]), $up] | numbers)",
         files($channels))
  ] catch ["error \(tostring | gsub("\\s+"; " "))"]
  | .[];
