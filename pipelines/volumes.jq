# The keys of planet.json for what lies under the surface. graben-volume(1) describes them.
include "schema";

def underground_section:
  object({
    name: line(100), line_m: list(position_m; 2; 10000), window_m: list(number(-1e9; 1e9); 4; 4),
    range_m: list(number(-1000000; 1000000); 2; 2), exaggeration: number(0.01; 100),
    levels_m: list(number(-1000000; 1000000); 1; 9), width_px: integer(300; 6000)
  }) | requiring(["name"]);

def volumes_keys: {
  volumes: either([flag, object({
    base_m: number(-12000; 9000),
    tunnels: file,
    caves: either([flag, object({
      seed: integer(0; 9007199254740991), soluble: list(line(200); 1; 255), spacing_m: number(200; 100000),
      karst: number(0; 1), levels: integer(1; 6), level_m: number(10; 60), size: number(0.7; 2),
      sea_caves: number(0; 1)
    })]),
    dungeons: either([flag, object({
      seed: integer(0; 9007199254740991), rooms: integer(1; 200), floors: integer(1; 8),
      entrances: list(object({name: line(200), position_m: position_m}) | requiring(["position_m"]); 0; 1000)
    })]),
    sections: list(underground_section; 0; 200)
  })])
};

def volumes_pipeline: {};

def settings: if type == "object" then . else {} end;

def section_flags:
  [.[].name | file_word("section")] as $files
  | "make sections := \($files | join(" "))",
    (range(length) as $i | .[$i] | "section-\($files[$i])" as $pass | ["volumes", "sections", $i] as $path
     | if ($files | index([$files[$i]])) < $i then fail($path + ["name"]; "another section is also saved as \($files[$i]).png")
       elif has("line_m") == has("window_m") then fail($path; "give line_m for a cross-section, or window_m for plans")
       else . end
     | "passes \($pass)",
       (del(.name, .line_m, .levels_m) + {title: .name, plan: has("window_m")} | options($pass)),
       (.line_m[]? | option($pass; "at")), (.levels_m[]? | option($pass; "level-m")));

def volumes_flags:
  select(.volumes) | .seed as $seed | .pipeline.erode.strata_m as $strata_m | .volumes | settings
  | "make volumes := yes", "passes volume caves dungeon entrances",
    ({seed: $seed, strata_m: $strata_m, base_m} | options("volume")),
    (.tunnels // empty | "input tunnels.geojson \(.)", "make tunnels := state/tunnels.geojson"),
    (if .caves == false then {karst: 0, sea_caves: 0} else .caves | settings end
     | ({seed: $seed} + del(.soluble) | options("caves")), (.soluble[]? | option("caves"; "soluble"))),
    (select(.dungeons != false) | .dungeons | settings
     | "make dungeons := yes", ({seed: $seed} + del(.entrances) | options("dungeon")),
       (.entrances[]? | "\(.position_m[0]),\(.position_m[1]) \(.name // "")" | option("entrances"; "entrance"))),
    (.sections // [] | section_flags);
