/* The files of the world that the studio edits. */
#ifndef GRABEN_STUDIO_WORKSPACE_H
#define GRABEN_STUDIO_WORKSPACE_H

#include "base/json_write.h"
#include "studio/document.h"

/* In the order of saving: a file is there before planet.json names it. */
enum { PAINTING, OVERLAY, SCULPT, LEGEND, MARKS, PLANET, ROLES };

typedef struct {
    Document documents[ROLES];
    Text named_by; /* the planet.json that the names were last read from */
    Status trouble;
} Workspace;

Status workspace_open(Workspace *workspace);

/* NULL if there is no such role. */
Document *workspace_find(Workspace *workspace, const char *role);

/* Follows changes to the files, and to the names that planet.json gives them. */
void workspace_watch(Workspace *workspace, bool fully);

/* Forgets each new picture that is blank again, unless planet.json needs it. */
void workspace_drop_blanks(Workspace *workspace);

/* Writes every unsaved file, or none: not if any is in conflict. */
Status workspace_save(Workspace *workspace);

/* Saves a document's work under a new name, which it gives, and then takes up the file. */
Status workspace_keep_both(Document *document, FileName *copy);

/* The members of a JSON object that tells the page all this. */
void workspace_add_json(const Workspace *workspace, Json *json);

#endif
