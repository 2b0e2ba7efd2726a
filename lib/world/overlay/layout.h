/* A map of zones, drawn as a painting and as an overlay. */
#ifndef GRABEN_WORLD_OVERLAY_LAYOUT_H
#define GRABEN_WORLD_OVERLAY_LAYOUT_H

#include "field/polyline.h"
#include "formats/picture.h"

typedef struct {
    double west, south, east, north;
    Vec3 centre;
    double radius_m; /* of the mark at its centre; below 0 for none */
    uint32_t class_rgb, parcel_rgb, centre_rgb;
} Zone;

typedef struct {
    Line line;
    uint32_t rgb;
    bool is_river;
} Trail;

typedef struct {
    Frame pixels;
    uint32_t seed, background_rgb;
    List zones, trails; /* later trails are drawn over earlier ones */
} Layout;

/* Each fills a zeroed RGBA picture. */
void layout_paint(const Layout *layout, uint8_t *rgba);
Status layout_overlay(const Layout *layout, uint8_t *rgba);

#endif
