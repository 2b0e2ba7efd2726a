# A landscape written out as keys, under those that its class has of its own.
include "landscapes";
include "schema";

# The program's argument is the world's width in metres.
def width_m: $ARGS.named.argument | tonumber? // 32000;
def scale: width_m / 32000 | [([sqrt, 0.25] | max), 2.5] | min;

# From 0 where the scale ends, at 200 km, to 1 on a continent of 3000 km.
def reach: [0, (width_m / 200000 | log) / (15 | log), 1] | sort[1];

# To three digits, so that the numbers that graben plan shows are both short and the ones in use.
def rounded:
  if type != "number" or . == 0 then .
  else pow(10; [2 - (fabs | log10 | floor), 0] | max) as $unit | . * $unit | round / $unit end;

# The summit of a word's tableland is its caprock, which no rate moves.
def capped($preset):
  if $preset.strata.caprock_m and (.summit_m | type == "number" and . >= 0.001 and . <= 1e5)
     and (.strata | . == null or . == true or type == "object") then
    .strata = {caprock_m: .summit_m} + (.strata | objects // {}) | del(.summit_m)
  else . end;

# Where the author has changed the number at $key, the one at $path keeps in proportion.
def following($own; $key; $path):
  [$own | getpath($key)? | numbers | select(. >= 0 and . <= 1e5)] as [$theirs]
  | if $theirs and getpath($key) > 0 and getpath($path) then setpath($path; getpath($path) * $theirs / getpath($key)) else . end;

# A preset makes way for the author's own keys, so that none of its others undoes one of them.
def yielding($own):
  following($own; ["uplift_mm_yr"]; ["massif", "floor_mm_yr"])
  | following($own; ["strata", "caprock_m"]; ["uplift_mm_yr"])
  | following($own; ["strata", "caprock_m"]; ["strata", "thickness_m"])
  | (.strata.thickness_m | numbers) |= (tools.strata.class.keys.thickness_m as $range | [., $range.min, $range.max] | sort[1])
  | if $own.uplift_mm_yr then del(.summit_m) else . end
  | if any($own.surface | objects; .biome or .koppen) then del(.surface.wetness) else . end
  | if any($own.surface | objects; .koppen) then del(.surface.biome) else . end;

# Beside a word, false takes away a key that has no value for "none", and true leaves a process as
# the word has it.
def under($own):
  . as $preset
  | . * ($own | with_entries(select(.value == true and ($preset[.key] | type) == "object" | not)))
  | reduce (("summit_m", "age_myr", "massif", "faults", "rock" | [.]), ["surface", ("biome", "wetness", "bedding", "snow")]) as $path
      (.; if [getpath($path)?] == [false] then delpaths([$path]) else . end);

# A legend with its words written out, from those of a preset's keys that `acting` leaves. It comes
# before the check, so that an author may give part of an object; what is amiss is left for that.
def written_out(acting):
  landscapes(scale; reach) as $presets
  | if .classes | type != "array" then . else
      .classes |= map(
        [objects | select(.sea or .stroke or .lake | not) | $presets[.landscape | strings] | values] as [$preset]
        | if $preset then capped($preset) as $own | $preset | yielding($own) | acting | throughout(rounded) | under($own) else . end)
    end;
