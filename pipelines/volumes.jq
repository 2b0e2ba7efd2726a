# The keys of planet.json for what lies under the surface. graben-volume(1) describes them.
include "schema";

def underground_section:
  object(flags_of("section") | without("plan")
         + {name: line(100), line_m: list(position_m; 2; 10000), levels_m: list(.range_m.item; 1; 9)})
  | requiring(["name"]);

def carving($tool; $more): either([flag, object(flags_of($tool) | without("list", "window_m") + $more)]);

def volumes_keys: {
  volumes: either([flag, object({
    base_m: tools.volume.base_m,
    tunnels: file,
    caves: carving("caves"; {soluble: list(line(200); 1; 255)}),
    dungeons: carving("dungeon"; {
      entrances: list(object({name: line(200), position_m: position_m}) | requiring(["position_m"]); 0; 1000)
    }),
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
