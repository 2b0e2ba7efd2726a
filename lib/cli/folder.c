#include "cli/folder.h"

#include <dirent.h>
#include <string.h>

#include "cli/tool.h"

List list_folder(const char *folder, const char *start, const char *end) {
    List *names = tool_array(1, sizeof *names);
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (strlen(name) >= strlen(end) && strncmp(name, start, strlen(start)) == 0 &&
            strcmp(name + strlen(name) - strlen(end), end) == 0)
            LIST_PUSH(names, const char *, tool_format("%s", name));
    }
    if (listing)
        closedir(listing);
    check(list_status(names));
    return *names;
}
