#include "cli/inputs/waters.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include "cli/system.h"
#include "cli/tool.h"
#include "mosaic/water/table.h"

Waters waters_load(const char *path, Extent box) {
    FILE *file = open_input(path);
    struct stat info;
    const size_t size = fstat(fileno(file), &info) == 0 ? (size_t)info.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fileno(file), 0);
    if (bytes == MAP_FAILED)
        die("%s: not a file with a table of rivers; graben rivers --table writes one", path);
    Waters *waters = tool_array(1, sizeof *waters);
    check_in(path, water_table_decode(bytes, (int64_t)size, box, waters));
    munmap(bytes, size);
    fclose(file);
    return *waters;
}
