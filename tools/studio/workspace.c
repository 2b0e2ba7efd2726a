#include "studio/workspace.h"

#include <string.h>

#include "studio/jobs.h"

static const struct {
    const char *role, *usual_name;
} FILES[ROLES] = {{"painting", "painting.png"},    {"overlay", "overlay.png"},
                  {"sculpt", "studio-sculpt.png"}, {"legend", "legend.json"},
                  {"marks", "marks.json"},         {"planet", "planet.json"}};

Document *desk_find(Desk *desk, const char *role) {
    for (int i = 0; i < ROLES; i++)
        if (strcmp(role, FILES[i].role) == 0)
            return &desk->documents[i];
    return NULL;
}

static Status rename_document(Desk *desk, Document *document, const char *name) {
    if (strcmp(name, document->name.text) == 0)
        return OK;
    if (document->is_unsaved)
        return FAIL("planet.json now names %s, but %s has unsaved work; save or discard that", name,
                    document->name.text);
    for (const Document *other = desk->documents; other < desk->documents + ROLES; other++)
        if (strcmp(name, other->name.text) == 0)
            return FAIL("%s cannot be both the %s and the %s", name, other->role, document->role);
    return document_open(document, name);
}

/* While planet.json does not parse, the names stay, and the draft reports the fault. */
static Status follow_names(Desk *desk) {
    const Document *planet = &desk->documents[PLANET];
    if (desk->named_by.count && text_equal(&desk->named_by, &planet->text) && !desk->trouble.failed)
        return OK;
    desk->named_by.count = 0;
    text_add(&desk->named_by, "%s", text_string(&planet->text));
    Text lines = {0};
    const char *const argv[] = {"jq", "-r", "-f", desk->names_program, NULL};
    const bool parses = !job_ask(argv, skip_bom(text_string(&planet->text)), &lines).failed;
    char *rest = parses && lines.count ? lines.items : (char[]){0};
    Status status = OK;
    for (int i = 0; i < PLANET && !status.failed; i++) {
        const char *name = next_field(&rest, '\n');
        if (parses || !desk->documents[i].name.text[0])
            status = rename_document(desk, &desk->documents[i], *name ? name : FILES[i].usual_name);
    }
    list_free(&lines);
    return status;
}

Status desk_open(Desk *desk) {
    for (int i = 0; i < ROLES; i++)
        desk->documents[i] = (Document){
            .role = FILES[i].role, .is_picture = i < LEGEND, .canvas.is_heights = i == SCULPT};
    TRY(document_open(&desk->documents[PLANET], FILES[PLANET].usual_name));
    return follow_names(desk);
}

void desk_watch(Desk *desk, bool fully) {
    document_watch(&desk->documents[PLANET], fully);
    desk->trouble = follow_names(desk);
    for (int i = 0; i < PLANET; i++)
        document_watch(&desk->documents[i], fully);
}

static Status refuse_conflicts(Desk *desk) {
    for (Document *document = desk->documents; document < desk->documents + ROLES; document++) {
        document_watch(document, document->is_unsaved);
        if (document->in_conflict)
            return FAIL("%s has changed on disk since you began on it, so nothing was saved",
                        document->name.text);
    }
    return OK;
}

static Status stage_and_commit(Desk *desk, Text *contents, Staged *staged) {
    Document *documents = desk->documents;
    TRY(refuse_conflicts(desk));
    for (int i = 0; i < ROLES; i++) {
        if (documents[i].is_unsaved)
            TRY(document_content(&documents[i], &contents[i]));
        if (documents[i].is_unsaved && !text_equal(&contents[i], &documents[i].base))
            TRY(file_stage(documents[i].name.text, &contents[i], &staged[i]));
    }
    TRY(refuse_conflicts(desk)); /* again, since a large picture takes a while to compress */
    for (int i = 0; i < ROLES; i++) {
        if (staged[i].temporary.text[0])
            TRY(file_commit(&staged[i]));
        if (documents[i].is_unsaved)
            document_saved(&documents[i], &contents[i]);
    }
    return OK;
}

Status desk_save(Desk *desk) {
    Text contents[ROLES] = {0};
    Staged staged[ROLES] = {0};
    const Status status = stage_and_commit(desk, contents, staged);
    for (int i = 0; i < ROLES; i++) {
        file_abandon(&staged[i]);
        list_free(&contents[i]);
    }
    return status;
}

Status desk_keep_both(Document *document, Path *copy) {
    const char *name = document->name.text, *dot = strrchr(name, '.');
    const char *suffix = dot && !strchr(dot, '/') ? dot : name + strlen(name);
    *copy = path_of("%.*s.mine%s", (int)(suffix - name), name, suffix);
    for (int number = 2; file_exists(copy->text); number++)
        *copy = path_of("%.*s.mine-%d%s", (int)(suffix - name), name, number, suffix);
    Text content = {0};
    Status status = document_content(document, &content);
    status = status.failed ? status : file_replace(copy->text, &content);
    list_free(&content);
    return status.failed ? status : document_revert(document);
}

void desk_add_json(const Desk *desk, Text *json) {
    Status trouble = desk->trouble;
    text_add(json, "\"files\": {");
    for (const Document *d = desk->documents; d < desk->documents + ROLES; d++) {
        text_add(json, "%s\"%s\": {\"name\": ", d > desk->documents ? ", " : "", d->role);
        text_add_json(json, d->name.text);
        text_add(json, ", \"unsaved\": %s, \"conflict\": %s, \"version\": \"%x.%lld\"",
                 d->is_unsaved ? "true" : "false", d->in_conflict ? "true" : "false", d->base_sum,
                 (long long)d->journal_bytes);
        text_add(json,
                 ", \"width\": %lld, \"height\": %lld, \"text\": ", (long long)d->canvas.width,
                 (long long)d->canvas.height);
        text_add_json(json, text_string(&d->text));
        text_add(json, "}");
        trouble = d->trouble.failed ? d->trouble : trouble;
    }
    text_add(json, "}, \"trouble\": ");
    text_add_json(json, trouble.failed ? trouble.cause : "");
}
