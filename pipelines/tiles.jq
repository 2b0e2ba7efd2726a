# The keys of the detail tiles. graben-tiles(1) describes them.
include "schema";

def window_m: tools.tiles.window_m;
def decal($more): object({file: file, window_m: window_m} + $more) | requiring(["file"]);
def decals($more): list(either([file, decal($more)]); 0; 1000);

def degrees: tools.chart.chart_deg;

def tiles_keys: {
  tiles: object(flags_of("tiles") | without("rounds", "gully_m") | .apron.min = 64 # the reach of the passes
                | . + {centre_deg: degrees, span_m: list(length_m; 2; 2), chart_deg: degrees}),
  sculpt: decals({range_m: list(number(-1000000; 1000000); 2; 2)}),
  protect: decals({})
};

def tiles_pipeline: {
  tile: object(keys_of_pass("tile") | without("window_m", "local", "cell_m", "rounds", "margin", "apron")),
  erode: object(keys_of_pass("erode") | without("gullies")),
  sculpt: object(flags_of("sculpt") | only("drift_m"))
};

def need_extent($path):
  if . and (.[2] < 0.001 or .[3] < 0.001) then fail($path; "is west, south, width and height, and the last two must be above 0") else empty end;

def is_sphere: .projection == "sphere";

# Whether an export that can do without the tiles should build them unasked: the author has chosen
# their ground, or the world is at most 65,536 samples and 128 tiles wide.
def tiles_are_few:
  .tiles.window_m != null or (is_sphere | not) and 1000 * .width_km <= ([65536 * (.tiles.cell_m // 2), 128 * (.tiles.size_m // 5000)] | min);

# The world with tiles.window_m in place of a window that is given in degrees.
def with_metres:
  (("centre_deg", "span_m", "chart_deg") as $key | select(.tiles[$key] and (is_sphere | not))
   | fail(["tiles", $key]; "is for a sphere; give window_m")),
  (("centre_deg", "chart_deg") as $key | select((.tiles[$key][1] // 0) | . > 90 or . < -90)
      | fail(["tiles", $key]; "is a longitude, and then a latitude from -90 to 90")),
  if .tiles.centre_deg == null then
       if .tiles.span_m then fail(["tiles", "span_m"]; "needs centre_deg") else . end
     elif .tiles.window_m then fail(["tiles", "centre_deg"]; "stands in for window_m; remove one of the two")
     else (.tiles | (.span_m // [.size_m // 5000, .size_m // 5000]) as $span | .centre_deg + $span) as [$x, $y, $w, $h]
       | (1000 * .width_km / 360) as $per_deg
       | .tiles.window_m = [($x + 180) * $per_deg - $w / 2, ($y + 90) * $per_deg - $h / 2, $w, $h]
       | del(.tiles.centre_deg, .tiles.span_m)
     end;

# Where there cannot be tiles everywhere, they go where an export is to be.
def with_window:
  with_metres
  | if tiles_are_few then . else .tiles.window_m = ([.pipeline[engines, "gltf"].window_m | values][0]) end;

# Whether a picture or an export whose own keys are $own is made from the world's grid alone. Cells
# larger than $cell_m would make nothing of use, so it then asks for a window.
def does_without_tiles($own; $cell_m):
  if $own.detail != null then ($own.detail | not) and (is_sphere | not)
  else (tiles_are_few or is_sphere or .cell_m > $cell_m) | not end;

def chart_flags:
  (select(tiles_are_few | not) | "make windowless := yes"),
  (select(is_sphere and .tiles.window_m)
  | "make charted := yes", "passes chart", (.tiles | {window_m, chart_deg} | options("chart")));

# The snapshot of each file of the list $key, and its flag in KEY-files.args.
def decal_flags($key):
  .[$key] // [] | range(length) as $i | .[$i] | if type == "string" then {file: .} else . end
  | "\($key)-\($i).raster" as $snapshot | ($key == "sculpt" and .file != "studio-sculpt.png") as $is_given
  | (.window_m | need_extent([$key, $i, "window_m"])),
    "input \($snapshot) \(.file)", "make decals += state/\($snapshot)",
    (select($is_given) | "make given_sculpts += state/\($snapshot)"),
    (select($key == "sculpt") | "make sculpts += state/\($snapshot)"),
    ({item: $i, west: .window_m[0], south: .window_m[1], width: .window_m[2], height: .window_m[3],
      low: .range_m[0], high: .range_m[1]}
     | [to_entries[] | select(.value) | "\(.key)=\(.value)"] | "\(join(",")) state/\($snapshot)"
     | option("\($key)-files", (select($is_given) | "given-sculpts"); $key));

# Only a window can leave authored work without a tile.
def unused_flags:
  [.volumes | objects | .dungeons | objects | .entrances[]?.position_m] as $entrances
  | select(.tiles.window_m and ($entrances + .sculpt + .protect != [] or .scatter or any(.volumes | objects; .tunnels)))
  | "make unused := yes", "passes unused", ({window_m: .tiles.window_m} | options("unused")),
    ($entrances[] | option("unused"; "entrance"));

# Dunes take the climate's wind, and find the rivers as that pass will.
def dunes_flags:
  (.pipeline.dunes | objects // {}) as $own
  | {latitude_deg} + (.pipeline.climate | {wind_from_deg, spin})
    + (.pipeline.rivers | {channel_area_m2, lake_area_m2, tolerance_m, open_edges})
  | with_entries(select($own[.key] == null)) | options("dunes");

def tiles_flags:
  {cell_m: .tiles.cell_m, apron: (.tiles.apron // 64), rounds: .pipeline.erode.rounds} as $shape
  | "passes tiles tile erode sculpt sculpt-files given-sculpts protect-files",
    (.tiles.window_m | need_extent(["tiles", "window_m"])),
    ($shape + .tiles + {gully_m: .pipeline.tile.gully_m} | del(.chart_deg) | options("tiles")),
    ({seed} + $shape + .pipeline.tile | options("tile")),
    ({seed} + .pipeline.erode | options("erode")),
    (.pipeline.sculpt | options("sculpt")),
    decal_flags("sculpt"), decal_flags("protect"), chart_flags, unused_flags, dunes_flags;
