/* A crag is a block that the slope has not worn back yet. Its top runs out from the hillside, and
 * its front and sides have broken off along the rock's joints, which all crags share. */
#include "tile/detail/octave.h"
#include "tile/refine/strip.h"

#define LENGTH 0.8F /* of the largest, in spacings */
#define TOP 0.47F   /* the most of the slope that its top takes back */

enum { JOINT_SETS = 3 };

/* Their normals, at uneven angles and off the grid's directions. */
static const float JOINTS[JOINT_SETS][2] = {{0.956F, 0.292F}, {0.259F, 0.966F}, {-0.515F, 0.857F}};

/* Turns a direction most of the way to the joint that is nearest to it. */
static void follow_joint(float normal[2]) {
    float best = 0, joint[2] = {0, 0};
    for (int k = 0; k < JOINT_SETS; k++) {
        const float along = JOINTS[k][0] * normal[0] + JOINTS[k][1] * normal[1];
        if (fabsf(along) <= best)
            continue;
        best = fabsf(along);
        joint[0] = along < 0 ? -JOINTS[k][0] : JOINTS[k][0];
        joint[1] = along < 0 ? -JOINTS[k][1] : JOINTS[k][1];
    }
    for (int k = 0; k < 2; k++)
        normal[k] = lerp_f(normal[k], joint[k], 0.7F);
}

void crag_raise(const Octave *octave, LandformOrigin origin, List *crags) {
    GroundAt at;
    if (!octave_read(octave, &origin, origin.offset, &at) || at.slope < 0.01F)
        return;
    const float down[2] = {at.east / at.slope, at.south / at.slope};
    const float length_m = LENGTH * octave->spacing_m * (0.45F + 0.55F * origin_draw(&origin));
    const float rise = octave->roughness * TOP * clamp_f(at.slope, 0.55F, 1.5F) *
                       (0.4F + 0.6F * origin_draw(&origin)) * min_f(0.3F + 1.5F * at.bare, 1.2F);
    const float height_m = rise * length_m;
    Crag crag = {
        anchor_at(octave->ground.frame, origin.x, origin.y, origin.offset[0], origin.offset[1]),
        {0},
        {0},
        {0}};
    crag.middle.reach_m = length_m * (OCTAVE_WIDEST / LENGTH);
    /* Two planes make a top with a crest, which leaves the slope a length above the middle. */
    for (int k = 0; k < 2; k++) {
        const float tilt = (k ? rise : -rise) * (0.5F + 1.2F * origin_draw(&origin));
        crag.height_m[k] = 0.7F * height_m;
        crag.east[k] = 0.7F * rise * down[0] - tilt * down[1];
        crag.south[k] = 0.7F * rise * down[1] + tilt * down[0];
    }
    /* A face that is narrower than a sample would only speckle. */
    const float steepest = max_f(0.6F * length_m / octave->finest_m, 1.6F);
    /* Most are ribs, longer down the slope than across it. */
    const float narrow = 0.4F + 0.4F * origin_draw(&origin);
    /* Two make the front and two the sides. */
    static const float facing[4][2] = {{0.87F, 0.5F}, {0.87F, -0.5F}, {0.05F, 1}, {0.05F, -1}};
    for (int k = 0; k < 4; k++) {
        const float turn = facing[k][1] + 0.5F * (origin_draw(&origin) - 0.5F);
        float normal[2] = {facing[k][0] * down[0] - turn * down[1],
                           facing[k][0] * down[1] + turn * down[0]};
        follow_joint(normal);
        const float steepness = rise * min_f(3 + 5 * origin_draw(&origin), steepest);
        crag.height_m[2 + k] =
            steepness * length_m * (k < 2 ? 1 : narrow) * (0.35F + 0.35F * origin_draw(&origin));
        crag.east[2 + k] = -steepness * normal[0];
        crag.south[2 + k] = -steepness * normal[1];
    }
    LIST_PUSH(crags, Crag, crag);
}
