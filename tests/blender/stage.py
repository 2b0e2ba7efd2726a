"""Importing, measuring and rendering, inside Blender. Its axes are east, north and up."""
from __future__ import annotations

import math
from pathlib import Path
from typing import Any, Sequence

import bpy
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

np.__dict__.setdefault("bool", bool)  # Blender 3.4's importer predates NumPy 1.24


def load(*paths: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    for path in paths:
        assert bpy.ops.import_scene.gltf(filepath=str(path)) == {"FINISHED"}
    bpy.context.view_layer.update()


def values(items: Any, name: str, lanes: int, kind: type = np.float32) -> np.ndarray:
    flat: np.ndarray = np.empty(len(items) * lanes, kind)
    items.foreach_get(name, flat)
    return flat.reshape(-1, lanes)


def vertices(thing: Any) -> np.ndarray:
    matrix = np.array(thing.matrix_world)
    return values(thing.data.vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3]


def heights_on(pieces: Sequence[Any], places: np.ndarray) -> np.ndarray:
    """Where a falling ray meets them at each place, or NaN."""
    found = np.full(len(places), np.nan)
    for piece in pieces:
        tree = BVHTree.FromObject(piece, bpy.context.evaluated_depsgraph_get())
        origin = piece.matrix_world.translation
        for i, (east, north) in enumerate(places[:, :2]):
            hit = tree.ray_cast(Vector((east, north, 9000)) - origin, Vector((0, 0, -1)))[0]
            if hit:
                found[i] = hit.z + origin.z
    return found


def light(sky: Sequence[float], sun: float) -> None:
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*sky, 1)
    if "sun" not in bpy.data.objects:
        scene.collection.objects.link(bpy.data.objects.new("sun", bpy.data.lights.new("sun", "SUN")))
    bpy.data.objects["sun"].rotation_euler = (math.radians(52), 0, math.radians(-100))
    bpy.data.lights["sun"].energy = sun


def render(path: Path, eye: Sequence[float], target: Sequence[float], size: tuple[int, int],
           span_m: float = 0, samples: int = 12) -> np.ndarray:
    """Gives sRGB and alpha from 0 to 255, top row first. With a span it is a plan, on a clear film."""
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location = eye
    lens = scene.camera.data
    lens.lens, lens.clip_end = 32, 1e6
    if span_m:
        lens.type, lens.ortho_scale = "ORTHO", span_m
    else:
        scene.camera.rotation_euler = (Vector(target) - Vector(eye)).to_track_quat("-Z", "Y").to_euler()
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = samples, 2, False
    scene.cycles.filter_width = 0.01 if span_m else 1.5
    scene.view_settings.view_transform = "Standard"
    scene.render.film_transparent = bool(span_m)
    scene.render.dither_intensity = 0
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
    pixels = np.array(bpy.data.images.load(str(path)).pixels[:])
    return 255 * pixels.reshape(size[1], size[0], 4)[::-1]
