# The keys of the detail tiles. graben-tiles(1) describes them.
include "schema";

def window_m: tools.tiles.window_m;
def decal($more): object({file: file, window_m: window_m} + $more) | requiring(["file"]);
def decals($more): list(either([file, decal($more)]); 0; 1000);

def tiles_keys: {
  tiles: object(flags_of("tiles") | without("rounds", "gully_m") | .apron.min = 64), # the reach of the passes
  sculpt: decals({range_m: list(number(-1000000; 1000000); 2; 2)}),
  protect: decals({})
};

def tiles_pipeline: {
  tile: object(keys_of_pass("tile") | without("window_m", "cell_m", "rounds", "margin", "apron")),
  erode: object(keys_of_pass("erode") | without("gullies")),
  sculpt: object(flags_of("sculpt") | only("drift_m"))
};

def need_extent($path):
  if . and (.[2] < 0.001 or .[3] < 0.001) then fail($path; "is west, south, width and height, and the last two must be above 0") else empty end;

# The snapshot of each file of the list $key, and its flag in KEY-files.args.
def decal_flags($key):
  .[$key] // [] | range(length) as $i | .[$i] | if type == "string" then {file: .} else . end
  | "\($key)-\($i).raster" as $snapshot
  | (.window_m | need_extent([$key, $i, "window_m"])),
    "input \($snapshot) \(.file)", "make decals += state/\($snapshot)",
    ({item: $i, west: .window_m[0], south: .window_m[1], width: .window_m[2], height: .window_m[3],
      low: .range_m[0], high: .range_m[1]}
     | [to_entries[] | select(.value) | "\(.key)=\(.value)"] | "\(join(",")) state/\($snapshot)"
     | option("\($key)-files"; $key));

# Whether an export that can do without the tiles should build them unasked: the author has chosen
# their ground, or the world is at most 65,536 samples and 128 tiles wide.
def tiles_are_few:
  .tiles.window_m != null or 1000 * .width_km <= ([65536 * (.tiles.cell_m // 2), 128 * (.tiles.size_m // 5000)] | min);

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
  | "passes tiles tile erode sculpt sculpt-files protect-files",
    (.tiles.window_m | need_extent(["tiles", "window_m"])),
    ($shape + .tiles + {gully_m: .pipeline.tile.gully_m} | options("tiles")),
    ({seed} + $shape + .pipeline.tile | options("tile")),
    ({seed} + .pipeline.erode | options("erode")),
    (.pipeline.sculpt | options("sculpt")),
    decal_flags("sculpt"), decal_flags("protect"), unused_flags, dunes_flags;
