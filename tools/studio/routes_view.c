/* The handlers that serve the world's own files. */
#include <string.h>

#include "studio/studio.h"

#define BAKE_PREFIX WORLD_PREFIX BAKE_FOLDER "/"
#define PAGE_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./"

/* A page of the bake is shown under VIEW_PREFIX, where its links and its pictures work. */
Status studio_send_world_file(void *studio, HttpRequest *request) {
    const char *path = request->path;
    if (http_is_navigation(request) && starts_with(path, BAKE_PREFIX) && ends_with(path, ".html") &&
        !path[strspn(path, PAGE_LETTERS)] && guard_is_plain_path(path + 1)) {
        text_add(&request->location, VIEW_PREFIX "%s/%s", ((Studio *)studio)->guard->key,
                 path + strlen(BAKE_PREFIX));
        return list_status(&request->location);
    }
    return http_send_file(request, ".", path + strlen(WORLD_PREFIX));
}

Status studio_send_viewed_file(void *studio, HttpRequest *request) {
    const char *name = guard_viewed_path(((Studio *)studio)->guard, request->path);
    const FileName file = path_of("%s%s", name, ends_with(name, "/") ? "index.html" : "");
    return http_send_file(request, BAKE_FOLDER, path_is_inside(".", BAKE_FOLDER) ? file.text : "");
}
