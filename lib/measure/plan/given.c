/* The outlook of ground that is given, and not solved from rates. */
#include "measure/plan/plan.h"
#include "measure/stats/tally.h"

#define RIDGE_RISE 0.15 /* of the heights, at full erosion; measured on blockouts */

Status plan_given_classes(const Proposal *p, Pool *pool, Outlook *outlooks) {
    const MeasuredGround ground = {p->frame,
                                   p->height_m,
                                   p->land,
                                   p->classes,
                                   .window_m = usual_window_m(p->frame->cell_m),
                                   .channel_area_m2 = usual_channel_area_m2(p->frame->cell_m)};
    Tallies tallies;
    TRY(tally_terrain(&ground, pool, &tallies));
    for (int i = 0; i < proposal_class_count(p); i++) {
        const Tally *tally = &tallies.classes[i];
        const double relief_m = bins_quantile(&tally->relief_m, 0.5);
        if (tally->height_m.total)
            outlooks[i] = (Outlook){
                tally->cells,
                NAN,
                NAN,
                {NAN, bins_quantile(&tally->slope_deg, 0.5), relief_m, relief_word(relief_m)},
                .top_m = bins_quantile(&tally->height_m, 1) * (1 + RIDGE_RISE * p->erosion)};
    }
    return OK;
}
