// GLSL for the three views. They share one description of the ground, so that whatever can be seen
// in one can be painted on in all. Places are as in camera.js.
import { LENS } from "./camera.js";
import { STEEPEST_DEG } from "./layers.js";

/** How many marks can be drawn as washes. */
export const MOST_WASHES = 16;

/** The values of the uniform `coloring`. */
export const COLORINGS = { painting: 0, terrain: 1, slope: 2, layer: 3, satellite: 4 };

const GROUND = `#version 300 es
precision highp float;
precision highp sampler2D;
uniform sampler2D heights, wetness, lakes, sculpt, detail, detailShares;
uniform vec2 centre, screen, sheetOrigin;
uniform vec3 sheet;
uniform float detailShare;
uniform float aspect, wraps, width_m, exaggeration, top_m;
uniform vec3 eye, ahead, right, up;
uniform float distance_;

vec2 uvOf(vec2 p) { return vec2(p.x, p.y / aspect); }

/* How far outside the map a place is. */
float beyond(vec2 p) { return max(max(-p.y, p.y - aspect), wraps > 0. ? -1. : max(-p.x, p.x - 1.)); }

vec2 nearest(vec2 offset) { return vec2(offset.x - wraps * round(offset.x), offset.y); }

/* From 0 to 1 across the sheet of detail tiles. */
vec2 onSheet(vec2 p) { return nearest(p - sheet.xy) / sheet.z + .5; }

/* How much of the ground is the tiles'. */
float detailAt(vec2 p) {
    if (detailShare <= 0.) return 0.;
    float corners = float(textureSize(detailShares, 0).x);
    return detailShare * smoothstep(0., 1., textureLod(detailShares, (clamp(onSheet(p), 0., 1.) * (corners - 1.) + .5) / corners, 0.).r);
}

float sculptAt(vec2 p) { return textureLod(sculpt, uvOf(p), 0.).r; }

/* Of the ground, a lake's surface or the sea's bed. Fresh water keeps its level until sculpting fills it. */
float coarseHeightAt(vec2 p) {
    float surface_m = textureLod(heights, uvOf(p), 0.).r, raised_m = sculptAt(p);
    if (raised_m == 0.) return surface_m;
    float depth_m = textureLod(lakes, uvOf(p), 0.).r;
    return surface_m + (depth_m > 0. ? max(raised_m - depth_m, 0.) : raised_m);
}

float heightAt(vec2 p) {
    float coarse_m = coarseHeightAt(p), share = detailAt(p);
    if (share <= 0.) return coarse_m;
    vec2 fine = textureLod(detail, onSheet(p) + sheetOrigin, 0.).rg;
    return mix(coarse_m, fine.r + (fine.g > 0. ? max(sculptAt(p), fine.g) : sculptAt(p)), share);
}

/* Of the ground or the sea, in widths of the world. */
float topOf(vec2 p, float height_m) {
    float land = textureLod(wetness, uvOf(p), 0.).r;
    return mix(max(height_m, 0.), height_m, land) * exaggeration / width_m * (1. - smoothstep(0., .002, beyond(p)));
}
`;

const SURFACE = `${GROUND}
uniform sampler2D painting, drafted, overlay, generated, rivers, sketched, layer, ramp, detailCover;
uniform float coloring, coversSea, isSphere, showsMarks, washCount, ratio;
uniform vec3 washes[${MOST_WASHES}], brush;
uniform vec4 asked, covered;
out vec4 result;

const vec3 DESK = vec3(.063, .075, .094), ABYSS = vec3(.055, .17, .33), GOLD = vec3(1., .76, .33);

struct Spot { vec3 color; vec3 normal; float water; };

/* A cubic B-spline from four bilinear taps, so that shores and rivers show no cells. */
vec4 smoothly(sampler2D map, vec2 uv) {
    vec2 size = vec2(textureSize(map, 0)), at = uv * size - .5, f = fract(at), g = 1. - f;
    vec2 w0 = g * g * g / 6., w3 = f * f * f / 6., w1 = 2. / 3. - f * f + 3. * w3, low = w0 + w1;
    vec2 a = (floor(at) - .5 + w1 / low) / size, b = (floor(at) + 1.5 + w3 / (1. - low)) / size;
    return mix(mix(textureLod(map, b, 0.), textureLod(map, vec2(a.x, b.y), 0.), low.x),
               mix(textureLod(map, vec2(b.x, a.y), 0.), textureLod(map, a, 0.), low.x), low.y);
}

vec3 rampAt(float share) { return textureLod(ramp, vec2(clamp(share, .002, .998), .5), 0.).rgb; }

vec3 seaColor(float depth_m) {
    vec3 shallows = mix(vec3(.56, .8, .8), vec3(.2, .52, .66), depth_m / (depth_m + 28.));
    return mix(shallows, ABYSS, smoothstep(0., .85, depth_m / (depth_m + 240.)));
}

/* The pictures have no smaller copies, which would make a stroke's cost grow with their size. So
 * each pixel looks at four points. */
vec2 tap(vec2 p, float pixel, int i) { return uvOf(p + pixel * (i < 2 ? vec2(.125, .375) : vec2(.375, -.125)) * float(2 * (i & 1) - 1)); }

vec3 paintAt(vec2 uv) { vec4 paint = textureLod(painting, uv, 0.); return mix(vec3(.16, .2, .26), paint.rgb, paint.a); }

vec4 markAt(vec2 uv) {
    vec4 painted = textureLod(overlay, uv, 0.), mark = painted.a > .5 ? painted : textureLod(generated, uv, 0.);
    for (int i = 0; i < int(washCount) && mark.a > 0.; i++)
        if (distance(mark.rgb, washes[i]) < .01) mark.a = painted.a > .5 ? .62 : coloring <= ${COLORINGS.terrain}. ? .28 : 0.;
    return vec4(mark.rgb * mark.a, mark.a);
}

/* Enlarged, the four pixels round a place are blended, with most of the weight on the likeliest
 * mark among them. That rounds the corners, and keeps the edges sharp. */
vec4 marksAt(vec2 p, float pixel) {
    vec2 size = vec2(max(textureSize(overlay, 0), textureSize(generated, 0))), at = uvOf(p) * size - .5, f = fract(at);
    bool rounds = pixel * size.x < 1. && coloring != ${COLORINGS.painting}.;
    vec4 marks[4], shares = rounds ? vec4(1. - f.x, f.x, 1. - f.x, f.x) * vec4(1. - f.y, 1. - f.y, f.y, f.y) : vec4(.25), sum = vec4(0);
    for (int i = 0; i < 4; i++) marks[i] = markAt(rounds ? (floor(at) + .5 + vec2(i & 1, i >> 1)) / size : tap(p, pixel, i));
    float total = 0.;
    for (int i = 0; i < 4; i++) {
        float alike = dot(shares, vec4(marks[0] == marks[i], marks[1] == marks[i], marks[2] == marks[i], marks[3] == marks[i]));
        float weight = shares[i] * (rounds ? pow(alike * (1. + .4 * marks[i].a) + 1e-3, 5.) : 1.);
        sum += weight * marks[i];
        total += weight;
    }
    return sum / total;
}

/* Paint that the draft has not seen yet lies on top of it. */
vec3 withPaint(vec3 color, vec2 p, float pixel) {
    vec3 sum = vec3(0);
    for (int i = 0; i < 4; i++) {
        vec2 uv = tap(p, pixel, i);
        bool shows = coloring == ${COLORINGS.painting}. || textureLod(painting, uv, 0.) != textureLod(drafted, uv, 0.);
        sum += shows ? paintAt(uv) : color;
    }
    vec4 marks = showsMarks > 0. ? marksAt(p, pixel) : vec4(0);
    return sum / 4. * (1. - marks.a) + marks.rgb;
}

/* How much of a place is land, how much is under fresh water, and how much was before the sculpting. */
vec3 wetnessAt(vec2 p, float pixel, float fine) {
    float soft = clamp(.6 * pixel * float(textureSize(heights, 0).x), .02, .5), raised_m = sculptAt(p);
    vec3 wet = smoothstep(vec2(.5, .45) - soft, vec2(.5, .45) + soft, smoothly(wetness, uvOf(p)).rg).rgg;
    if (raised_m > 0.) wet.g *= smoothstep(0., 1., 1. + textureLod(lakes, uvOf(p), 0.).r - raised_m);
    if (fine <= 0.) return wet;
    vec2 uv = onSheet(p) + sheetOrigin;
    float depth_m = textureLod(detail, uv, 0.).g;
    soft = clamp(.6 * pixel * float(textureSize(detail, 0).x) / sheet.z, .05, .5);
    float land = smoothstep(.5 - soft, .5 + soft, smoothly(detailCover, uv).a);
    return mix(wet, vec3(land, smoothstep(.02, .12, vec2(depth_m - max(raised_m, 0.), depth_m))), fine);
}

Spot spotAt(vec2 p, float pixel) {
    bool isData = coloring == ${COLORINGS.slope}. || coloring == ${COLORINGS.layer}.;
    vec4 veil = vec4(.1, .14, .2, isData ? .7 : 0.); /* over the sea, which then has nothing to say */
    if (beyond(p) > 0.) return Spot(mix(ABYSS, veil.rgb, veil.a), vec3(0, 0, 1), 1.);
    if (coloring == ${COLORINGS.painting}.) return Spot(withPaint(DESK, p, pixel), vec3(0, 0, 1), 0.);
    float fine = detailAt(p), height_m = heightAt(p);
    float cell = mix(1. / float(textureSize(heights, 0).x), sheet.z / float(textureSize(detail, 0).x), fine);
    vec2 reach = vec2(max(.6 * cell, .6 * pixel), 0);
    vec2 slope = vec2(heightAt(p + reach) - heightAt(p - reach), heightAt(p + reach.yx) - heightAt(p - reach.yx)) / (2. * reach.x * width_m);
    vec3 wet = wetnessAt(p, pixel, fine);
    float dry = wet.r, lake = wet.g;
    if (sculptAt(p) > 0.) dry = max(dry, smoothstep(0., .5, height_m));

    vec3 color = textureLod(layer, uvOf(p), 0.).rgb, sea = seaColor(max(-height_m, 0.));
    if (coloring == ${COLORINGS.terrain}.) {
        color = rampAt(pow(max(height_m, 0.) / top_m, .8));
        vec4 cover = smoothly(layer, uvOf(p));
        color = color * (1. - cover.a) + cover.rgb;
        color = mix(color, vec3(.58, .55, .52), .55 * smoothstep(.45, .9, length(slope)));
    } else if (coloring == ${COLORINGS.slope}.) {
        color = rampAt(degrees(atan(length(slope))) / ${STEEPEST_DEG}.);
    } else if (coloring == ${COLORINGS.satellite}.) {
        if (fine > 0.) color = mix(color, textureLod(detailCover, onSheet(p) + sheetOrigin, 0.).rgb, fine);
        sea = color = pow(color, vec3(.78)); /* the layer is unlit, and dark beside the others */
        color = mix(color, vec3(.6, .56, .44), max(dry - wet.r, wet.b - lake)); /* it has water's colour where sculpting has dried that */
    }
    sea = coversSea > 0. ? .8 * color : mix(sea, veil.rgb, veil.a);
    float shrink = pixel * float(textureSize(rivers, 0).x);
    float river = textureLod(rivers, uvOf(p), max(log2(shrink) - .5, 0.)).r;
    river = mix(smoothstep(.2, .6, river), min(1.7 * river, 1.), min(shrink, 1.)) * (1. - textureLod(sketched, uvOf(p), 0.).r);
    color = mix(color, vec3(.16, .43, .68), max(lake, (coloring == ${COLORINGS.layer}. ? .4 : .92) * river * (1. - fine)));
    float water = max(1. - dry, lake);
    return Spot(withPaint(mix(sea, color, dry), p, pixel), normalize(vec3(-slope * exaggeration * mix(.16, 1. - lake, dry), 1)), water);
}

/* Light from the north-west, which leaves level ground its own colour. */
vec3 mapped(Spot spot) {
    float light = max(dot(spot.normal, vec3(-.5, -.5, .7071)), 0.) / .7071;
    return spot.color * min(mix(vec3(.3, .34, .45), vec3(1), light), vec3(1.17, 1.16, 1.13));
}

/* The signed distance to a box of west, north, width and height, which is drawn at least ten pixels wide. */
float toBox(vec2 p, vec4 box, float pixel) {
    vec2 gap = abs(nearest(p - box.xy - box.zw / 2.)) - max(box.zw / 2., 5. * ratio * pixel);
    return max(gap.x, gap.y);
}

float line(float gap, float pixel, float half_px) { return 1. - smoothstep(half_px * ratio - .5, half_px * ratio + .5, abs(gap) / pixel); }

/* Along the ground, which on a sphere is a great circle. */
float apart(vec2 a, vec2 b) {
    if (isSphere <= 0.) return length(nearest(a - b));
    const float PI = 3.14159265;
    vec2 sines = sin(PI * nearest(a - b)), breadths = cos(2. * PI * (aspect / 2. - vec2(a.y, b.y)));
    return asin(min(sqrt(sines.y * sines.y + max(breadths.x * breadths.y, 0.) * sines.x * sines.x), 1.)) / PI;
}

vec3 withGuides(vec3 color, vec2 p, float pixel) {
    if (asked.z > 0.) {
        color *= mix(1., .74, step(0., toBox(p, covered.z > 0. ? covered : asked, pixel)));
        if (covered.z > 0.) color = mix(color, vec3(1), .6 * line(toBox(p, covered, pixel), pixel, .5));
        color = mix(color, GOLD, line(toBox(p, asked, pixel), pixel, 1.));
    }
    if (brush.z <= 0.) return color;
    float gap = apart(p, brush.xy) - brush.z;
    return mix(color * (1. - .5 * line(gap, pixel, 1.6)), vec3(1), line(gap, pixel, .6));
}
`;

export const WHOLE_SCREEN = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;

export const MAP = `${SURFACE}
uniform float scale;
void main() {
    vec2 p = centre + (gl_FragCoord.xy - screen / 2.) * vec2(scale, -scale);
    vec3 color = beyond(p) > 0. ? DESK * (.55 + .45 * smoothstep(0., 36. * ratio, beyond(p) / scale)) : mapped(spotAt(p, scale));
    if (wraps > 0. && beyond(p) < 0.) color = mix(color, vec3(1), .16 * line(p.x - round(p.x), scale, .5) * step(.5, fract(p.y / scale / ratio / 10.)));
    result = vec4(withGuides(color, p, scale), 1);
}`;

export const GLOBE = `${SURFACE}
uniform float radius;
uniform vec2 span;
void main() {
    vec2 at = (gl_FragCoord.xy - screen / 2.) / radius;
    float rim = length(at), tilt = (aspect / 2. - centre.y) * span.y;
    const vec3 AIR = vec3(.35, .6, .95), LAMP = vec3(-.42, .42, .8);
    vec3 color = DESK + AIR * .5 * exp(-max(rim - 1., 0.) * 22.) * (.6 + .5 * dot(at / max(rim, 1.), LAMP.xy));
    if (rim < 1.) {
        vec3 ball = vec3(at, sqrt(1. - rim * rim));
        float north = ball.y * cos(tilt) + ball.z * sin(tilt), out_ = ball.z * cos(tilt) - ball.y * sin(tilt);
        vec2 p = vec2(centre.x + atan(ball.x, out_) / span.x, aspect / 2. - asin(clamp(north, -1., 1.)) / span.y);
        float pixel = 1. / (radius * span.x * max(ball.z, .25)), day = dot(ball, LAMP);
        Spot spot = spotAt(p, pixel);
        vec3 lit = mapped(spot) * (.22 + .86 * smoothstep(-.25, .95, day));
        lit += spot.water * .2 * pow(max(dot(ball, normalize(LAMP + vec3(0, 0, 1))), 0.), 70.);
        lit = mix(lit, AIR, .6 * pow(1. - ball.z, 3.) * smoothstep(-.5, .6, day));
        color = mix(color, withGuides(lit, p, pixel), clamp((1. - rim) * radius, 0., 1.));
    }
    result = vec4(color, 1);
}`;

/* Colours here are linear, and `sun` points to it. */
const AIR = `
uniform vec3 sun;
float daylight() { return smoothstep(-.14, .3, sun.z); }
vec3 sunlight() { return mix(vec3(1.5, .55, .2), vec3(1., .96, .86), smoothstep(0., .36, sun.z)) * smoothstep(-.03, .08, sun.z); }
vec3 skyAt(vec3 ray) {
    float toward = max(dot(ray, sun), 0.), dusk = smoothstep(.4, .02, abs(sun.z));
    vec3 horizon = mix(vec3(.03, .04, .08), vec3(.5, .68, .9), daylight());
    horizon = mix(horizon, vec3(1., .5, .24), dusk * (.1 + .75 * toward * toward));
    vec3 zenith = mix(vec3(.005, .01, .035), vec3(.13, .3, .66), daylight());
    return mix(horizon, zenith, 1. - exp(-5. * max(ray.z, 0.))) + sunlight() * .3 * pow(toward, 60.);
}
`;

export const SKY = `${SURFACE}${AIR}
void main() {
    vec2 at = (gl_FragCoord.xy - screen / 2.) * ${2 * LENS} / screen.y;
    vec3 ray = normalize(ahead + at.x * right + at.y * up);
    result = vec4(sqrt(skyAt(ray) + sunlight() * 4. * smoothstep(.9998, .9999, dot(ray, sun)) * step(0., ray.z)), 1);
}`;

/* The mesh is densest in the middle of the view, and ends in the haze. */
const REACH = 9;

export const MESH = `${GROUND}
uniform float side;
out vec3 place;
void main() {
    vec2 t = vec2(gl_VertexID % int(side), gl_VertexID / int(side)) * 2. / (side - 1.) - 1.;
    vec2 p = centre + distance_ * t * (1.1 + ${REACH - 1.1} * t * t * t * t);
    place = vec3(p, topOf(p, heightAt(p)));
    vec3 ray = place - eye;
    float depth = dot(ray, ahead);
    gl_Position = vec4(vec2(dot(ray, right) * screen.y / screen.x, dot(ray, up)) / ${LENS}, depth - .02 * distance_, depth);
}`;

export const TERRAIN = `${SURFACE}${AIR}
in vec3 place;

/* Shadows are those of the coarse ground, since their steps would stride over the detail. */
float topAt(vec2 p) { return topOf(p, coarseHeightAt(p)); }

float sunShare(vec3 from, float first) {
    float share = 1., t = first, ceiling = 1.6 * top_m * exaggeration / width_m;
    for (int i = 0; i < 22 && share > 0. && from.z + t * sun.z < ceiling; i++, t *= 1.28)
        share = min(share, .5 + 9. * (from.z + t * sun.z - topAt(from.xy + t * sun.xy)) / t);
    return smoothstep(0., 1., share);
}

void main() {
    float pixel = .7 * length(vec2(length(dFdx(place.xy)), length(dFdy(place.xy))));
    Spot spot = spotAt(place.xy, pixel);
    vec3 ray = normalize(place - eye);
    float share = sun.z > -.03 ? sunShare(vec3(place.xy, topAt(place.xy)), 1.5 / float(textureSize(heights, 0).x)) : 0.;
    vec3 ambient = mix(vec3(.045, .06, .12), vec3(.25, .33, .5), daylight()) * (.5 + .5 * spot.normal.z);
    vec3 direct = sunlight() * share * max(dot(spot.normal, sun), 0.) / (.55 + .45 * max(sun.z, 0.));
    vec3 color = spot.color * spot.color * (ambient + direct) * (1. + spot.water * vec3(0, .5, .35)), mirrored = reflect(ray, vec3(0, 0, 1));
    color = mix(color, skyAt(mirrored), spot.water * (.02 + .7 * pow(1. - abs(ray.z), 6.)));
    color += spot.water * share * sunlight() * .5 * pow(max(dot(mirrored, sun), 0.), 90.);
    float far = length(place.xy - centre) / (${REACH}. * distance_);
    float haze = max(1. - exp(-.035 * pow(distance(place, eye) / distance_, 1.6)), smoothstep(.55, 1., far));
    result = vec4(withGuides(sqrt(mix(color, skyAt(ray), haze)), place.xy, pixel), 1);
}`;
