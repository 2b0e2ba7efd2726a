# What each word of "landscape" stands for. $scale is 1 on a world 32 km wide.

# Above the usual width, heights grow more slowly than $scale, or forests would pass the tree line.
def stature($scale): [$scale, pow($scale; 0.6)] | min;

# Heights go as uplift / k_mult. Valleys lie about 1 / sqrt(k_mult) apart, so rock
# is harder in a wider world, whose cells are wider.
def rising($steepness; $k_mult; $scale):
  ($k_mult / pow($scale; 1.5)) as $k | {uplift_mm_yr: ($steepness * stature($scale) * $k), k_mult: $k};

# Young enough to have risen only so far, which rounds the tops.
def risen($height_m): .age_myr = $height_m / 1000 / .uplift_mm_yr;

def hills($scale):
  rising(1.4; 0.1; $scale) | risen(300 * stature($scale))
  | . + {lithology_mix: 0.3, massif: {floor_mm_yr: (0.4 * .uplift_mm_yr), fraction: 0.55},
         surface: {rocky: 0.1, gullied: 0.1, wetness: 0.95}};

def mountains($scale):
  rising(4.5; 0.18; $scale) + {lithology_mix: 0.4, surface: {rocky: 0.4, wetness: 2}};

# A low table, which only the larger rivers have cut into.
def lowland($scale):
  rising(0.2; 0.5; $scale) | risen(20 * stature($scale)) | .surface = {rocky: 0.1, gullied: 0.2, wetness: 0.8};

# A range at the limit of its slopes, carved by an ice age, with glaciers in its troughs.
# A larger world has longer valleys to feed them, so its snowlines lie higher. Its cells hide the
# steep faces, so its tiles raise crags on gentler ground.
def alpine($scale):
  ([$scale, 1] | max) as $size
  | {uplift_mm_yr: (1.4 + 0.7 * $size), k_mult: 0.3,
     glaciers: {snowline_share: (0.32 + 0.08 * $size), ice_age_share: (0.09 + 0.06 * $size)},
     surface: ({biome: "taiga"} + if $size > 2 then {rocky: (0.9 * $size - 1.3), gullied: (0.4 * $size - 0.3)} else {} end)};

# Each caprock stands 3.63 thicknesses high, so the plain lies at the foot of the master cliff's talus.
def canyon($scale): {
  uplift_mm_yr: 0.06, rock: "red sandstone",
  strata: {thickness_m: (115 * $scale), caprock_m: (418 * $scale), tableland: 0.75},
  surface: {biome: "desert"}
};

def badlands($scale): ([$scale, 0.8] | max) as $size | {
  uplift_mm_yr: 0.03, rock: "clay",
  strata: {thickness_m: (22 * $size), caprock_m: (68 * $size), tableland: 0.6, contrast: 0.25},
  surface: {biome: "steppe", gullied: 1}
};

# A low desert under crescentic dunes, with a few hard hills standing through them.
def sand_sea($scale): {
  uplift_mm_yr: (1.6 * $scale), massif: {floor_mm_yr: (0.03 * $scale), fraction: 0.04},
  dunes: true,
  surface: {biome: "desert", rocky: 0.85, gullied: 0.3}
};

# One young cone on low ground. It takes its size from its patch.
def volcanic: {uplift_mm_yr: 0.08, rock: "basalt", volcano: true, surface: {rocky: 0.35, gullied: 0.55, wetness: 1.2}};

def landscapes($scale): {
  hills: hills($scale), mountains: mountains($scale), alpine: alpine($scale),
  canyon: canyon($scale), badlands: badlands($scale),
  dunes: sand_sea($scale), volcano: volcanic, plain: lowland($scale)
};

# What each word comes to on a planet, where a cell is wider than a valley and the climate knows best.
# Land stands about 3 times its steepness_m, which is uplift over K, and its summits about 10 times.
# A floor is the share of that between the massifs. Cones and caprocks stand on such ground.
def planetary: {
  plain: {steepness_m: 150, risen_m: 2400, floor: 0.4, fraction: 0.3},
  hills: {steepness_m: 330, risen_m: 2200, floor: 0.5},
  mountains: {steepness_m: 680, risen_m: 5200},
  alpine: {steepness_m: 950, risen_m: 7000, snowline_share: 0.8, ice_age_share: 0.55},
  canyon: {steepness_m: 100},
  badlands: {steepness_m: 80},
  dunes: {steepness_m: 400, floor: 0.22},
  volcano: {steepness_m: 150}
};

# Takes a word of a world 200 km wide so far towards its planetary self, as $reach goes from 0 to 1.
# All come to one k_mult, so that their heights blend as their rates do.
def widened($planet; $reach):
  def toward($far): . * pow($far / .; $reach);
  . as $near
  | (.k_mult // 1) as $k
  | .k_mult = ($k | toward(0.02))
  | .uplift_mm_yr = (50 * $near.uplift_mm_yr / $k | toward($planet.steepness_m)) * .k_mult / 50
  | if $planet.risen_m then risen(1000 * $near.uplift_mm_yr * ($near.age_myr // 0) | select(. > 0) // $planet.risen_m | toward($planet.risen_m)) else . end
  | if $planet.floor then
      .massif = {floor_mm_yr: (.uplift_mm_yr * (($near.massif.floor_mm_yr // $near.uplift_mm_yr) / $near.uplift_mm_yr | toward($planet.floor))),
                 fraction: ($near.massif.fraction // $planet.fraction)}
    else . end
  | if .glaciers then .glaciers |= with_entries(.key as $key | .value |= toward($planet[$key])) else . end
  | .lithology_mix = ([.lithology_mix // 0, (select(.rock | not) | 0.4 * $reach)] | max)
  | if $reach == 1 then del(.surface.wetness) | del(.surface.biome | select(. == "taiga"))
    elif .surface.wetness then .surface.wetness |= toward(1) else . end;

def landscapes($scale; $reach):
  landscapes($scale) | if $reach > 0 then with_entries(.key as $word | .value |= widened(planetary[$word]; $reach)) else . end;
