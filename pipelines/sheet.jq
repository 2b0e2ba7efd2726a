# overlay.json as the map of graben report needs it: a line "place EAST NORTH NAME" for each named
# place, and "road EAST NORTH..." for each road. Towns come first, and the author's before the rest.

def places:
  [.blobs[] | select(.kind | IN("settlement", "landmark", "pass", "entrance", "spawn", "arena"))]
  | sort_by(.kind != "settlement", .generated, -.area_m2)[]
  | "place\t\(.centre_m[0])\t\(.centre_m[1])\t\(.name | explode | map([., 32] | max) | implode)";

# The map has a few thousand steps across, and a road may have a point every few metres.
def roads:
  ([.width_m, .height_m] | max / 2000) as $step_m
  | .paths[] | select(.kind == "road")
  | (.points_m | length) as $count
  | ([$count * $step_m / ([.length_m, 1] | max) | floor, 1] | max) as $stride
  | ["road", (.points_m[range(0; $count - 1; $stride), $count - 1] | .[0], .[1])] | @tsv;

try ([input | places, roads][]) catch "error it is not the overlay.json that graben mark writes"
