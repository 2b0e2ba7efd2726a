#include "studio/workspace.h"

#include <string.h>

#include "cli/jq.h"

static const struct {
    const char *role, *usual_name;
} FILES[ROLES] = {{"painting", "painting.png"},    {"overlay", "overlay.png"},
                  {"sculpt", "studio-sculpt.png"}, {"legend", "legend.json"},
                  {"marks", "marks.json"},         {"planet", "planet.json"}};

Document *workspace_find(Workspace *workspace, const char *role) {
    for (int i = 0; i < ROLES; i++)
        if (strcmp(role, FILES[i].role) == 0)
            return &workspace->documents[i];
    return NULL;
}

static Status rename_document(Workspace *workspace, Document *document, const char *name) {
    if (strcmp(name, document->name.text) == 0)
        return OK;
    if (document->is_unsaved)
        return FAIL("planet.json now names %s, but %s has unsaved work; save or discard that", name,
                    document->name.text);
    for (const Document *other = workspace->documents; other < workspace->documents + ROLES;
         other++)
        if (strcmp(name, other->name.text) == 0)
            return FAIL("%s cannot be both the %s and the %s", name, other->role, document->role);
    return document_open(document, name);
}

/* While planet.json does not parse, the names stay, and the draft reports the fault. */
static Status follow_names(Workspace *workspace) {
    const Document *planet = &workspace->documents[PLANET];
    if (workspace->named_by.count && text_equal(&workspace->named_by, &planet->text) &&
        !workspace->trouble.failed)
        return OK;
    workspace->named_by.count = 0;
    text_add(&workspace->named_by, "%s", text_string(&planet->text));
    Text lines = {0};
    const bool parses =
        !jq_run((Jq){.program = "studio.jq"}, skip_bom(text_string(&planet->text)), &lines).failed;
    char *rest = parses && lines.count ? lines.items : (char[]){0};
    Status status = OK;
    for (int i = 0; i < PLANET && !status.failed; i++) {
        const char *name = next_field(&rest, '\n');
        if (parses || !workspace->documents[i].name.text[0])
            status = rename_document(workspace, &workspace->documents[i],
                                     *name ? name : FILES[i].usual_name);
    }
    list_free(&lines);
    return status;
}

Status workspace_open(Workspace *workspace) {
    for (int i = 0; i < ROLES; i++)
        workspace->documents[i] = (Document){
            .role = FILES[i].role, .is_picture = i < LEGEND, .canvas.is_heights = i == SCULPT};
    TRY(document_open(&workspace->documents[PLANET], FILES[PLANET].usual_name));
    return follow_names(workspace);
}

void workspace_watch(Workspace *workspace, bool fully) {
    document_watch(&workspace->documents[PLANET], fully);
    workspace->trouble = follow_names(workspace);
    for (int i = 0; i < PLANET; i++)
        document_watch(&workspace->documents[i], fully);
}

void workspace_drop_blanks(Workspace *workspace) {
    const char *planet = text_string(&workspace->documents[PLANET].text);
    for (Document *d = workspace->documents; d->is_picture; d++)
        if (d->is_unsaved && !d->base.count && !d->canvas.drift && !strstr(planet, d->name.text))
            d->trouble = document_revert(d);
}

static Status refuse_conflicts(Workspace *workspace) {
    for (Document *document = workspace->documents; document < workspace->documents + ROLES;
         document++) {
        document_watch(document, document->is_unsaved);
        if (document->in_conflict)
            return FAIL("%s has changed on disk since you began on it, so nothing was saved",
                        document->name.text);
    }
    return OK;
}

static Status stage_and_commit(Workspace *workspace, Text *contents, AtomicFile *staged) {
    Document *documents = workspace->documents;
    TRY(refuse_conflicts(workspace));
    for (int i = 0; i < ROLES; i++) {
        if (documents[i].is_unsaved)
            TRY(document_content(&documents[i], &contents[i]));
        if (documents[i].is_unsaved && !text_equal(&contents[i], &documents[i].base))
            TRY(file_stage(documents[i].name.text, &contents[i], &staged[i]));
    }
    TRY(refuse_conflicts(workspace)); /* again, since a large picture takes a while to compress */
    for (int i = 0; i < ROLES; i++) {
        if (staged[i].temporary[0])
            TRY(file_commit(&staged[i]));
        if (documents[i].is_unsaved)
            document_saved(&documents[i], &contents[i]);
    }
    return OK;
}

Status workspace_save(Workspace *workspace) {
    Text contents[ROLES] = {0};
    AtomicFile staged[ROLES] = {0};
    const Status status = stage_and_commit(workspace, contents, staged);
    for (int i = 0; i < ROLES; i++) {
        atomic_abandon(&staged[i]);
        list_free(&contents[i]);
    }
    return status;
}

Status workspace_keep_both(Document *document, FileName *copy) {
    const char *name = document->name.text, *dot = strrchr(name, '.');
    const char *suffix = dot && !strchr(dot, '/') ? dot : name + strlen(name);
    *copy = path_of("%.*s.mine%s", (int)(suffix - name), name, suffix);
    for (int number = 2; file_exists(copy->text); number++)
        *copy = path_of("%.*s.mine-%d%s", (int)(suffix - name), name, number, suffix);
    Text content = {0};
    Status status = document_content(document, &content);
    status = status.failed ? status : file_save(copy->text, &content);
    list_free(&content);
    return status.failed ? status : document_revert(document);
}

void workspace_add_json(const Workspace *workspace, Json *json) {
    Status trouble = workspace->trouble;
    json_object(json, "files");
    for (const Document *d = workspace->documents; d < workspace->documents + ROLES; d++) {
        json_object(json, d->role);
        json_string(json, "name", d->name.text);
        json_bool(json, "unsaved", d->is_unsaved);
        json_bool(json, "conflict", d->in_conflict);
        json_string(json, "version", document_version(d).text);
        json_integer(json, "width", d->canvas.width);
        json_integer(json, "height", d->canvas.height);
        json_string(json, "text", text_string(&d->text));
        json_end(json);
        trouble = d->trouble.failed ? d->trouble : trouble;
    }
    json_end(json);
    json_string(json, "trouble", trouble.failed ? trouble.cause : "");
}
