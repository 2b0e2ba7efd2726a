# legend.json to the flags of classify, uplift and faults. graben-legend(5) describes the keys.
include "classes";
include "schema";

run(legend; legend_flags)
