#include "measure/report/news.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "measure/report/verdict.h"

/* Users' text is escaped, so it can hold none of these. */
#define SLOT_OPENS "<!--slot "
#define SLOT_CLOSES "<!--/slot-->"
#define SLOT(name) SLOT_OPENS name "-->" SLOT_CLOSES

/* The style sheet hides the parts that the map lacks. */
#define MAP_KEY                                                                                    \
    "<p class='aside legend'><span class='of-waters'><i style='background:#2a6fbd'></i>river "     \
    "<i class='lake' style='background:#6fb4e0'></i>lake</span> "                                  \
    "<span class='of-marks'><i style='background:#b4451f'></i>road "                               \
    "<i class='town' style='background:var(--ink)'></i>town or landmark</span></p>"

enum { LETTERS = 26, MOST_PINS = 200, MOST_STACKED = 4 };

/* Pins that are nearer than this share of the map stand side by side. */
#define CROWDED_SHARE 0.04

typedef enum { OF_PROBLEMS, OF_REMARKS } Listing;

static const char *const LISTING_WORDS[] = {"problem", "remark"};

static Digits tag_of(Listing listing, int index) {
    Digits tag;
    if (listing == OF_PROBLEMS)
        snprintf(tag.text, sizeof tag.text, "%d", index + 1);
    else if (index < LETTERS)
        snprintf(tag.text, sizeof tag.text, "%c", 'A' + index);
    else
        snprintf(tag.text, sizeof tag.text, "%c%d", 'A' + index % LETTERS, index / LETTERS);
    return tag;
}

static void add_escaped(Text *html, const char *from, const char *to) {
    Text part = {0};
    text_add_bytes(&part, from, (size_t)(to - from));
    html->refused_bytes += part.refused_bytes;
    text_add_xml(html, text_string(&part));
    list_free(&part);
}

/* Across from the west and down from the north, from 0 to 1; NaN if it is not on the map. */
static Vec2 place_on_map(const Results *results, const char *line, Extent map) {
    const WarningPlace at = results_warning_place(results, line - text_string(&results->warnings));
    const Vec2 share = {(at.east_m - map.west) / (map.east - map.west),
                        (map.north - at.north_m) / (map.north - map.south)};
    return share.x >= 0 && share.x <= 1 && share.y >= 0 && share.y <= 1 ? share : (Vec2){NAN, NAN};
}

/* A file's name or a key must keep its case. */
static bool opens_with_a_word(const char *line) {
    return line[strspn(line, "abcdefghijklmnopqrstuvwxyz")] == ' ';
}

static void add_list(Text *html, const Results *results, Listing listing, Extent map) {
    const char *line = text_string(&results->warnings), *word = LISTING_WORDS[listing];
    if (!*line)
        return;
    text_add(html, "<h2>%s</h2>\n<ol class='%ss'>\n",
             listing == OF_PROBLEMS ? "Problems" : "Unusual, but no fault", word);
    for (int index = 0; *line; line = strchr(line, '\n') + 1, index++) {
        const char *end = strchr(line, '\n'), *remedy = warning_remedy(line);
        const Digits tag = tag_of(listing, index);
        text_add(html, "<li id='%s-%s'>", word, tag.text);
        if (index < MOST_PINS && !isnan(place_on_map(results, line, map).x))
            text_add(html, "<a class='tag' href='#pin-%s' title='Show it on the map'>%s</a>",
                     tag.text, tag.text);
        else
            text_add(html, "<span class='tag' title='It has no one place'>%s</span>", tag.text);
        text_add(html, "<p%s>", opens_with_a_word(line) ? " class='sentence'" : "");
        add_escaped(html, line, remedy ? remedy - 2 : end);
        if (remedy) {
            text_add(html, "<span hidden=''>; </span><span class='remedy'>");
            add_escaped(html, remedy, end);
            text_add(html, "</span>");
        }
        text_add(html, "</p></li>\n");
    }
    text_add(html, "</ol>\n");
}

static void add_pins(Text *html, const Results *results, Listing listing, Extent map) {
    const double aspect = (map.north - map.south) / (map.east - map.west);
    Vec2 places[MOST_PINS];
    const char *line = text_string(&results->warnings);
    for (int index = 0; *line && index < MOST_PINS; line = strchr(line, '\n') + 1, index++) {
        const Vec2 at = places[index] = place_on_map(results, line, map);
        if (isnan(at.x))
            continue;
        int crowd = 0;
        for (int i = 0; i < index; i++)
            crowd += fabs(places[i].x - at.x) < CROWDED_SHARE &&
                     fabs(places[i].y - at.y) * aspect < CROWDED_SHARE;
        const Digits tag = tag_of(listing, index);
        text_add(html,
                 "<a class='pin %s' id='pin-%s' href='#%s-%s' "
                 "style='left:%.2f%%;top:%.2f%%;--turn:%d' title='",
                 LISTING_WORDS[listing], tag.text, LISTING_WORDS[listing], tag.text, 100 * at.x,
                 100 * at.y, (crowd + (at.y < CROWDED_SHARE / aspect ? 2 : 0)) % MOST_STACKED);
        add_escaped(html, line, strchr(line, '\n'));
        text_add(html, "'><span>%s</span></a>\n", tag.text);
    }
}

void page_add_overview(Text *html, const Frame *frame, const char *map, const Results *remarks) {
    const Extent extent = extent_of_frame(frame);
    text_add(html, SLOT_OPENS "extent %.1f %.1f %.1f %.1f-->" SLOT_CLOSES SLOT("verdict"),
             extent.west, extent.south, fmax(extent.east, extent.west + 1),
             fmax(extent.north, extent.south + 1));
    text_add(html, "\n<div class='overview'><section class='notes'>" SLOT("problems"));
    add_list(html, remarks, OF_REMARKS, extent);
    text_add(html, "</section>\n<div class='atlas'><div class='map' style='--aspect:%.4f'>%s",
             (double)frame->width / (double)frame->height, map);
    text_add(html, SLOT("marks"));
    add_pins(html, remarks, OF_REMARKS, extent);
    text_add(html, SLOT("pins") "</div>" MAP_KEY "</div></div>\n" SLOT("links") "\n");
}

static void add_address(Text *html, const char *path) {
    for (; *path; path++)
        text_add(html,
                 strchr("/.-_", *path) || (*path >= '0' && *path <= '9') ||
                         ((*path | ' ') >= 'a' && (*path | ' ') <= 'z')
                     ? "%c"
                     : "%%%02X",
                 (unsigned char)*path);
}

static void add_links(Text *html, const PageNews *news) {
    if (!news->views.count && !news->web_map)
        return;
    text_add(html, "<h2>See it</h2>\n");
    if (news->web_map) {
        text_add(html, "<p><a class='button' href='");
        add_address(html, news->web_map);
        text_add(html, "'>Open the web map</a></p>\n");
    }
    text_add(html, "<div class='views'>\n");
    for (int64_t i = 0; i < news->views.count; i++) {
        const char *path = ((const char *const *)news->views.items)[i];
        const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
        text_add(html, "<a href='");
        add_address(html, path);
        text_add(html, "'><img loading='lazy' alt='' src='");
        add_address(html, path);
        text_add(html, "'/>");
        add_escaped(html, name, name + strlen(name) - (ends_with(name, ".png") ? 4 : 0));
        text_add(html, "</a>\n");
    }
    text_add(html, "</div>\n");
}

static Extent read_extent(const char *words) {
    double sides[4];
    for (int i = 0; i < 4; i++) {
        char *end;
        sides[i] = strtod(words, &end);
        words = end;
    }
    return (Extent){sides[0], sides[1], sides[2], sides[3]};
}

static void fill_slot(Text *html, const char *name, const PageNews *news, Extent *map) {
    if (starts_with(name, "extent ")) {
        *map = read_extent(name + strlen("extent "));
    } else if (starts_with(name, "verdict")) {
        const Verdict verdict = verdict_of(news->results);
        text_add(html, "<p class='verdict %s'>%s</p>", verdict.grade, verdict.text);
    } else if (starts_with(name, "problems")) {
        add_list(html, news->results, OF_PROBLEMS, *map);
    } else if (starts_with(name, "marks")) {
        text_add(html, "%s", news->marks);
    } else if (starts_with(name, "pins")) {
        add_pins(html, news->results, OF_PROBLEMS, *map);
    } else if (starts_with(name, "links")) {
        add_links(html, news);
    }
}

void page_renew(Text *html, const char *page, const PageNews *news) {
    Extent map = EXTENT_EMPTY;
    for (const char *slot; (slot = strstr(page, SLOT_OPENS)) && strstr(slot, SLOT_CLOSES);) {
        const char *inside = strstr(slot, "-->") + strlen("-->");
        text_add_bytes(html, page, (size_t)(inside - page));
        fill_slot(html, slot + strlen(SLOT_OPENS), news, &map);
        page = strstr(slot, SLOT_CLOSES);
    }
    text_add_bytes(html, page, strlen(page));
}
