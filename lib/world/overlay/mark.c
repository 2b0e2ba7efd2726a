#include "world/overlay/mark.h"

#include <string.h>

const ClassLabel MARK_KIND_LABELS[MARK_KINDS] = {
    {"none", 0x000000},   {"forest", 0x1f5c2e}, {"settlement", 0xd0342c}, {"road", 0xe8c170},
    {"bridge", 0xffffff}, {"river", 0x3d8fe0},  {"zone", 0x8d6bb8},       {"coast", 0x40e0d0},
    {"arena", 0xf08020},  {"spawn", 0xf0f040},  {"entrance", 0x704020},   {"landmark", 0xf060c0},
    {"pass", 0x60c0f0}};

MarkKind mark_kind_named(const char *word) {
    for (int kind = 0; kind < MARK_KINDS; kind++)
        if (strcmp(word, MARK_KIND_LABELS[kind].name) == 0)
            return (MarkKind)kind;
    return MARK_NONE;
}
