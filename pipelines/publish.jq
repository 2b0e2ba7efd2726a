# What graben make publish releases, and the sizes from which a build's cost is forecast.
include "schema";

def publish_keys: {publish: object({keep: tools.publish.keep, targets: list(line(64); 0; 64)})};
def publish_pipeline: {};

# A target's name goes into a makefile.
def publish_target($i):
  .publish.targets[$i]
  | if test("^[a-z][a-z0-9._-]*\\z") and (IN("publish", "publishable", "why", "seeds", "always") | not) then
      "make published_targets += \(.)"
    else fail(["publish", "targets", $i]; "must name a target that can be published, such as \"tiles\"") end;

# The order of Forecast in tools/make/forecast.h, less the height. Rounds below 0 are the usual number.
def forecast_sizes:
  (.tiles.size_m // 5000) as $side
  | [1000 * .width_km, .cell_m, (.tiles.window_m[2, 3] | [. // $side, $side] | min),
     .tiles.cell_m // 2, .tiles.apron // 64, .pipeline.erode.rounds // -1,
     $side, if .wrap then 1 else 0 end, (.tiles.window_m // [0, 0, 0, 0])[]];

def publish_flags:
  "passes publish", ({keep: .publish.keep} | options("publish")),
  publish_target(range(.publish.targets | length)),
  "forecast \(forecast_sizes | map(tostring) | join(" "))";
