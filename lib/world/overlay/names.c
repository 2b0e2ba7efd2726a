/* Names for generated towns: a stem of one or two syllables, and an ending that places have. */
#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#include "base/hash.h"
#include "world/overlay/overlay.h"

enum { STREAM_NAMES = 0x70e5, SHORT_TRIES = 4, MOST_TRIES = 64, LONG_ONE_IN = 4 };

/* Stems end in l, n, r or m, which can be said before any of the endings. */
static const char *const ONSETS[] = {"b", "br", "c", "cr", "d",  "f",  "g",  "gl", "h",
                                     "k", "l",  "m", "n",  "p",  "r",  "s",  "sh", "st",
                                     "t", "th", "v", "w",  "dr", "tr", "ch", ""};
static const char *const RIMES[] = {"al", "an", "ar",  "am",  "el",  "en",  "er",  "il", "in",
                                    "ol", "or", "ain", "ael", "orn", "ern", "arn", "ul", "elm"};
static const char *const LINKS[] = {"a", "en", "er", "i", "ing", "o"};
static const char *const ENDINGS[] = {"by",   "bury", "combe", "dale", "den",   "field", "gate",
                                      "holt", "ley",  "mere",  "stow", "stead", "thorp", "ton",
                                      "wick", "well", "worth", "wen",  "garth", "hurst"};

static const char *draw(const char *const *words, int count, uint32_t *state) {
    *state = hash_mix(*state + 1);
    return words[*state % (uint32_t)count];
}

#define DRAW(words, state) draw(words, COUNT_OF(words), state)

static void invent(uint32_t state, bool is_long, char *name) {
    const char *onset = DRAW(ONSETS, &state);
    const char *rime = DRAW(RIMES, &state);
    const char *link = DRAW(LINKS, &state);
    const char *ending = DRAW(ENDINGS, &state);
    snprintf(name, BLOB_NAME_BYTES, "%s%s%s%s", onset, rime, is_long ? link : "", ending);
    name[0] = (char)toupper(name[0]);
}

static bool is_taken(const Overlay *overlay, int64_t index) {
    const char *name = overlay_blob(overlay, index)->name;
    for (int i = 1; i < overlay->marks->count; i++)
        if (strcasecmp(name, overlay->marks->items[i].name) == 0)
            return true;
    for (int64_t i = 0; i < overlay->blobs.count; i++)
        if (i != index && strcmp(name, overlay_blob(overlay, i)->name) == 0)
            return true;
    return false;
}

const Blob *overlay_named(const Overlay *overlay, const char *name) {
    for (int64_t i = 0; *name && i < overlay->blobs.count; i++)
        if (strcmp(overlay_blob(overlay, i)->name, name) == 0)
            return overlay_blob(overlay, i);
    return NULL;
}

void overlay_name_towns(Overlay *overlay, int64_t seed) {
    const uint32_t stream = hash_stream((uint64_t)seed, STREAM_NAMES);
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        Blob *blob = overlay_blob(overlay, i);
        if (!blob->is_generated || overlay_kind(overlay, blob->mark) != MARK_SETTLEMENT)
            continue;
        const double pixel_m = overlay_pixel_m(overlay);
        const uint32_t place = hash_at(stream, (int32_t)(blob->centre.x / pixel_m),
                                       (int32_t)(blob->centre.y / pixel_m));
        for (int32_t tries = 0; tries < MOST_TRIES && !*blob->name; tries++) {
            const uint32_t state = hash_at(place, tries, 0);
            invent(state, tries >= SHORT_TRIES || state % LONG_ONE_IN == 0, blob->name);
            if (is_taken(overlay, i))
                *blob->name = '\0';
        }
    }
}
