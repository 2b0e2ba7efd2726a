# A file of kinds, rules and landmarks, as graben-scatter(1) describes it.
include "cover";
include "schema";

def size_m: number(0; 10000);
def scale: number(0.001; 1000);

def kind:
  object({name: line(200), shape: choice(["conifer", "broadleaf", "bush", "rock", "pillar"]), color: color,
          height_m: size_m, radius_m: size_m, blocks_m: size_m, spacing_m: number(0.1; 100000), scale: list(scale; 2; 2)})
  | requiring(["name"]);

def rule: object({kind: line(200)} + rule_keys) | requiring(["kind"]);

def landmark:
  object({kind: line(200), position_m: position_m, yaw_deg: number(0; 360), scale: scale, clear_m: size_m})
  | requiring(["kind", "position_m"]);

def usual: {shape: "pillar", color: "#808080", height_m: 2, radius_m: 0.5, blocks_m: 0, spacing_m: 10, scale: [1, 1]};

def kind_line($path; $is_scattered):
  if .scale[0] > .scale[1] then fail($path + ["scale"]; "must give the least first")
  elif $is_scattered and .blocks_m * .scale[1] > 4 then
    fail($path + ["blocks_m"]; "a scattered kind blocks at most 4 m at its greatest scale; place larger ones as landmarks")
  elif $is_scattered and 2 * .blocks_m * .scale[1] > .spacing_m then
    fail($path + ["spacing_m"]; "must be at least twice blocks_m at the greatest scale, or neighbours would overlap")
  else [.spacing_m, .scale[], "\(.shape) \(.color) \(.height_m) \(.radius_m) \(.blocks_m) \(.name)"] | fields("kind") end;

run(object({budget_per_chunk: integer(0; 100000000), kinds: list(kind; 1; 255), rules: list(rule; 0; 1000),
            landmarks: list(landmark; 0; 10000)}) | requiring(["kinds"]);
  distinct_names("kinds") as $names
  | [.kinds[] | usual + .] as $kinds
  | [.rules[]?.kind] as $scattered
  | "budget \(.budget_per_chunk // 4096)",
    (range($kinds | length) as $i | $kinds[$i] | kind_line(["kinds", $i]; .name | IN($scattered[]))),
    (.rules // [] | range(length) as $i | .[$i] | rule_lines(.kind | index_in($names; ["rules", $i, "kind"]); ["rules", $i])),
    (.landmarks // [] | range(length) as $i | .[$i]
     | (.kind | index_in($names; ["landmarks", $i, "kind"])) as $kind
     | [$kind, .position_m[], .yaw_deg // 0, .scale // 1,
        .clear_m // (($kinds[$kind] | [.radius_m, .blocks_m] | max) * (.scale // 1) + 4)]
     | fields("landmark")))
