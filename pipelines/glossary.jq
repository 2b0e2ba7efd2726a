# What a build's messages call things. A tool speaks of its flags and of files in state/, and the
# author knows keys and the files of the world folder. Each line is "means TOOL WORD KEY".

# The tools that take each key of "pipeline" as flags, where they have another name.
def takers: {fluvial: ["solve", "fit", "plan"], lithology: ["uplift"], marks: ["mark"], stats: ["stats", "report"],
             satellite: ["hillshade"]};

def keys_of: (., .alternatives[]?) | (.keys // .item.keys // {}) | keys[];

def meanings($tools; $path): keys_of as $key | "means \($tools[]) --\($key | gsub("_"; "-")) \($path)\($key)";

def glossary($schema):
  ($schema.keys
   | (.pipeline.keys | keys[] as $name | .[$name] | meanings(takers[$name] // [$name]; "pipeline.\($name).")),
     (.rivers | meanings(["course"]; "rivers.")),
     (.tiles | meanings(["tiles", "tile", "unused"]; "tiles.")),
     (.views | meanings(["view"]; "views[].")),
     (.palette | meanings(["hillshade"]; "palette.")),
     (.volumes.alternatives[1].keys
      | (.caves | meanings(["caves"]; "volumes.caves.")), (.dungeons | meanings(["dungeon"]; "volumes.dungeons.")),
        (.sections | meanings(["section"]; "volumes.sections[].")))),
  ("export --range elevation_m", "import --range \(if .heightmap then "height_range_m" else "uplift_range_mm_yr" end)", "volume --base-m volumes.base_m",
   "erode --rounds pipeline.erode.rounds", "tile --rounds pipeline.erode.rounds", "atlas --font pipeline.atlas.font",
   "unused --entrance volumes.dungeons.entrances item", "dungeon --entrance volumes.dungeons.entrances",
   "walk --material-slope pipeline.walk.material_slopes", "craters --crater craters", "* --peak peaks",
   "\("volume", "caves", "dungeon", "erode", "splat", "scatter") --cell-m tiles.cell_m", "section --at volumes.sections[].line_m",
   "section --level-m volumes.sections[].levels_m", "section --title volumes.sections[].name",
   "* --elevation-m elevation_m", "* --width-km width_km", "* --cell-m cell_m", "* --latitude-deg latitude_deg",
   "* --coast-jitter-px coast_jitter_px", "* --coast-jitter-mask coast_jitter_mask",
   (.zones // empty | "* state/\("painting.png", "overlay.png", "marks.json") \(.)"),
   (.overlay // .zones // empty | "* state/\("overlay-rivers.geojson", "overlay-jitter.png") \(.)")
   | "means \(.)");

# Files that do nothing unless a key names them. Each line is "unnamed FILE KEY".
def unnamed:
  ["overlay.png", "overlay"], ["marks.json", "marks"], ["zones.json", "zones"], ["splat.json", "splat"],
  ["scatter.json", "scatter"], ["studio-sculpt.png", "sculpt"]
  | "unnamed \(.[0]) the key \"\(.[1])\"";
