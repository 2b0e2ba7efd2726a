// What the controls of a class are called. Their types and ranges are the schema's, and a key that is not here is named after itself.

/** Those that graben uplift knows by itself. */
export const ROCKS = ["granite", "limestone", "sandstone", "shale", "mudstone", "red sandstone", "clay", "basalt"];

/** @type {Record<string, import("./form.js").Wording>} */
export const CLASS_WORDS = {
    "uplift_mm_yr": { label: "Uplift", about: "How fast the rock rises. More makes higher, steeper ground." },
    "k_mult": { label: "Erodibility", usual: 1, about: "How easily it wears. More makes lower, gentler ground." },
    "summit_m": { usual: "any", about: "Fits the uplift so that the highest point has this height." },
    "age_myr": { usual: "mature", about: "Young ground is a plateau that rivers have only begun to cut." },
    "rock": { usual: "mixed", about: "The one rock that it is made of." },
    "lithology_mix": { label: "Rock variety", usual: 0, about: "How much hard and soft rocks show, from 0 to 1." },
    "depth_m": { about: "Of the open sea, or of a lake's deepest part." },
    "level_m": { usual: "spills", about: "A lake with a level has no outlet." },
    "lake": { label: "Enclosed water is a lake", usual: true, about: "Otherwise it stays sea, at 0 m, however small it is." },
    "transparent": { label: "Takes the transparent pixels" },

    "massif": { label: "Rises in separate massifs" },
    "massif/floor_mm_yr": { label: "Between them", about: "The uplift of the low ground between the massifs." },
    "massif/fraction": { label: "Their share", about: "Of the class, from 0 to 1." },
    "faults": { label: "Broken by faults", start: { per_1000km2: 20, throw_m: 400, length_km: 8 } },
    "faults/per_1000km2": { label: "Faults", unit: "/1000 km²" },
    "faults/throw_m": { label: "Their throw" },
    "faults/length_km": { label: "Their length" },

    "glaciers": { start: { snowline_share: 0.5 }, about: "Troughs, cirques and today's ice." }, // the climate's own snowline is above most ranges
    "glaciers/snowline_share": { label: "Snowline share", usual: "by climate", about: "How far up the relief ice gathers today, from 0 to 1. Less gives more ice." },
    "glaciers/snowline_m": { label: "Snowline", usual: "by share", about: "The same as a height, which overrules the share." },
    "glaciers/ice_age_share": { label: "Ice age share", about: "How far up the relief the snowline lay when the valleys were carved." },
    "glaciers/ice_age_m": { label: "Ice age line", usual: "by share", about: "The same as a height, which overrules the share." },
    "glaciers/depth": { label: "Trough depth", usual: 1, about: "Times the usual." },
    "glaciers/width": { label: "Trough width", usual: 1, about: "Times the usual." },

    "dunes": { about: "Blown sand." },
    "dunes/supply": { label: "Sand", usual: 1, about: "0.2 gives crescents on a bare floor, and 1 a sea of ridges." },
    "dunes/spacing_m": { about: "From crest to crest." },
    "dunes/wind_from_deg": { usual: "by latitude", about: "Clockwise from north." },
    "dunes/variability": { label: "Wind variety", usual: 0, about: "From a third the dunes are long ridges, and from two thirds they are stars." },

    "volcano": { about: "One for a round patch, and a chain for a long one." },
    "volcano/kind": { label: "Shape", usual: "cone" },
    "volcano/height_m": { usual: "to suit", about: "Of its top, above the sea." },
    "volcano/radius_m": { usual: "to suit", about: "Of its foot." },
    "volcano/crater_m": { usual: "to suit", about: "Its width. 0 digs none." },
    "volcano/age_myr": { label: "Dead for", usual: 0, about: "0 is a live cone, 0.5 a worn one, and 5 a stump." },
    "volcano/lake": { label: "Crater lake", about: "The share of the crater's depth that is water, from 0 to 1." },
    "volcano/flows": { label: "Lava flows" },
    "volcano/cones": { label: "Cinder cones" },

    "strata": { label: "Beds of rock", about: "Cliffs, mesas and hogbacks." },
    "strata/thickness_m": { about: "Of a hard bed with the soft ones under it." },
    "strata/contrast": { about: "How much the beds differ in strength, from 0 to 1." },
    "strata/caprock_m": { usual: "none", about: "The height at which the ground levels off." },
    "strata/tableland": { about: "The share of the ground that stands behind cliffs, from 0 to 1." },
    "strata/dip_deg": { usual: 0, about: "The beds' tilt." },
    "strata/strike_deg": { usual: 0, about: "The direction of tilted beds and of folds, clockwise from north." },
    "strata/fold_m": { label: "Fold height", usual: 0 },
    "strata/fold_wavelength_m": { label: "Fold spacing" },

    "surface/biome": { usual: "by climate", about: "The temperature and the rain are moved as far as it needs." },
    "surface/koppen": { label: "Köppen", usual: "by climate", about: "In place of a biome. The seasons are moved as far as it needs." },
    "surface/wetness": { usual: "by climate", about: "0.05 in a desert, 0.9 on green grassland and 2 in a forest." },
    "surface/snow": { usual: "by climate", about: "The share of the ground that has snow, from 0 to 1. It lies highest first." },
    "surface/rocky": { usual: 0.5, about: "0 keeps soil even on cliffs, and 1 has crags on gentle hills." },
    "surface/gullied": { usual: 0.5, about: "From 0, for none, to 1, for badlands." },
    "surface/bedding": { label: "Bands of cliffs", start: { thickness_m: 22 }, about: "In the detail tiles only." },
    "surface/bedding/thickness_m": { label: "Band thickness", usual: 22 },
    "surface/bedding/dip_deg": { label: "Band dip", usual: 0 },
    "surface/bedding/strike_deg": { label: "Band strike", usual: 0, about: "Clockwise from north. The bands dip to its right." },
};
