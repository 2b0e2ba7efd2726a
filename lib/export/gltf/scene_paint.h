/* The pictures of a window's ground, with a pixel for each post. */
#ifndef GRABEN_EXPORT_GLTF_SCENE_PAINT_H
#define GRABEN_EXPORT_GLTF_SCENE_PAINT_H

#include "export/gltf/scene_ground.h"

/* The ground's colour, unlit, as a PNG. */
Status scene_texture(Mosaic *mosaic, const SceneGround *scene, double land_top_m, Text *png);

/* A grey PNG of the weight of each of `count` materials; empty for one that is nowhere. */
Status scene_weights(Mosaic *mosaic, const SceneGround *scene, int count, Text *pngs);

#endif
