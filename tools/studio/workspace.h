/* The files of the world that the studio edits. */
#ifndef GRABEN_STUDIO_WORKSPACE_H
#define GRABEN_STUDIO_WORKSPACE_H

#include "studio/document.h"

/* In the order of saving: a file is there before planet.json names it. */
enum { PAINTING, OVERLAY, SCULPT, LEGEND, MARKS, PLANET, ROLES };

typedef struct {
    Document documents[ROLES];
    const char *names_program; /* the path of studio.jq */
    Text named_by;             /* the planet.json that the names were last read from */
    Status trouble;
} Desk;

Status desk_open(Desk *desk);

/* NULL if there is no such role. */
Document *desk_find(Desk *desk, const char *role);

/* Follows changes to the files, and to the names that planet.json gives them. */
void desk_watch(Desk *desk, bool fully);

/* Writes every unsaved file, or none: not if any is in conflict. */
Status desk_save(Desk *desk);

/* Saves a document's work under a new name, which it gives, and then takes up the file. */
Status desk_keep_both(Document *document, Path *copy);

/* The members of a JSON object that tells the page all this. */
void desk_add_json(const Desk *desk, Text *json);

#endif
