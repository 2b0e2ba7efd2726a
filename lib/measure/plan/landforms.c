/* The outlook of classes whose ground is not what their rates would give. */
#include "measure/plan/plan.h"
#include "measure/stats/tally.h"
#include "world/volcano/plot.h"

#define SCARP_RELIEF                                                                               \
    0.8 /* of a tableland's height: most windows hold a scarp, but not its foot                    \
         */

static Status foresee_volcanoes(const Proposal *p, int class, uint8_t *mask, Outlook *outlook) {
    const VolcanoWish *wish = &p->landforms[class].volcano;
    for (int64_t i = 0; i < frame_cells(p->frame); i++)
        mask[i] = p->land[i] && proposal_class_at(p, i) == class;
    List sites = {0};
    Status status =
        volcanoes_site(p->frame, mask, &(Volcano){.wish = *wish}, p->model->seed, &sites);
    double radius_m = 0;
    for (int64_t i = 0; i < sites.count; i++)
        radius_m = fmax(radius_m, ((const Volcano *)sites.items)[i].wish.radius_m);
    status = status.failed ? status : list_status(&sites);
    list_free(&sites);
    if (radius_m < VOLCANO_LEAST_CELLS * p->frame->cell_m)
        return status;
    const double usual_slope = volcano_build_of(wish->kind)->rise;
    const double top_m = isnan(wish->height_m)
                             ? fmin(usual_slope * radius_m, volcano_build_of(wish->kind)->tallest_m)
                             : wish->height_m,
                 slope = fmin(top_m / radius_m, usual_slope);
    const double window_m = fitted_window_m(usual_window_m(p->frame->cell_m), p->frame->cell_m);
    if (top_m <= outlook->prediction.relief_m)
        return status;
    outlook->top_m = fmax(outlook->top_m, top_m);
    outlook->prediction =
        (Prediction){NAN, atan_deg(slope), fmin(slope * window_m, top_m), "volcano"};
    return status;
}

Status plan_landforms(const Proposal *p, Pool *pool, Outlook *outlooks) {
    uint8_t *mask = NULL;
    for (int class = 0; p->landforms && class < proposal_class_count(p); class ++) {
        const Landform *form = &p->landforms[class];
        Outlook *outlook = &outlooks[class];
        if (!outlook->cells)
            continue;
        /* Its slopes are those of cliffs and of benches, so none is typical. */
        if (!p->height_m && form->caprock_m > outlook->prediction.relief_m) {
            outlook->top_m = fmax(outlook->top_m, form->caprock_m);
            outlook->prediction =
                (Prediction){NAN, NAN, SCARP_RELIEF * form->caprock_m, "tableland"};
        }
        if (!form->has_volcano)
            continue;
        mask = mask ? mask : POOL_ARRAY(pool, uint8_t, frame_cells(p->frame));
        TRY(pool_status(pool));
        TRY(foresee_volcanoes(p, class, mask, outlook));
    }
    return OK;
}
