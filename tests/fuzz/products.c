/* The files that one tool writes for another: rivers, works, instances and an export's ledger. */
#include "base/checksum.h"
#include "cli/export/bundle.h"
#include "fuzz/fuzz.h"
#include "mosaic/scatter/instances.h"
#include "mosaic/water/table.h"
#include "tile/earthworks/carve.h"

/* As graben-water(5) gives it. */
typedef struct {
    char magic[16];
    int64_t counts[4];
    double wrap_m;
    uint32_t checksums[4];
} TableHeader;

static uint32_t checksum_of_span(const char *vertices, int64_t all, int64_t first, int64_t count) {
    const bool is_inside = first >= 0 && first <= all && count > 0 && count <= all - first;
    return is_inside ? checksum_of((const WaterVertex *)vertices + first, count * 32) : 0;
}

/* No mutation would get past the checksums, so this makes them wherever the counts allow. */
static void seal_table(char *bytes, int64_t size) {
    static const int64_t item[] = {sizeof(Reach), sizeof(Lake), sizeof(WaterRing), 32};
    TableHeader *header = (TableHeader *)bytes;
    char *parts[5] = {bytes + sizeof *header};
    int found = 0;
    for (; found < 4 && header->counts[found] >= 0 &&
           header->counts[found] <= (bytes + size - parts[found]) / item[found];
         found++)
        parts[found + 1] = parts[found] + header->counts[found] * item[found];
    for (Reach *r = (Reach *)parts[0]; found == 4 && (char *)r < parts[1]; r++)
        r->checksum = checksum_of_span(parts[3], header->counts[3], r->first, r->count);
    for (Lake *l = (Lake *)parts[1]; found == 4 && (char *)l < parts[2]; l++)
        l->checksum = checksum_of_span(parts[3], header->counts[3], l->first, l->count);
    for (int p = 0; p < min_i64(found, 3); p++)
        header->checksums[p] = checksum_of(parts[p], parts[p + 1] - parts[p]);
    header->checksums[3] = checksum_of(header, sizeof *header - 4);
}

Status fuzz_rivers(char *text, size_t size) {
    if (size >= sizeof(TableHeader))
        seal_table(text, size);
    Waters waters = {0};
    const Status status = water_table_decode(text, size, (Extent){0, 0, 100, 100}, &waters);
    for (int64_t i = 0; !status.failed && i < waters.reaches.count; i++) {
        const Reach *reach = waters_reach(&waters, i);
        REQUIRE(*into_word(reach->into) && reach->first + reach->count <= waters.vertices.count);
    }
    for (int64_t i = 0; !status.failed && i < waters.lakes.count; i++)
        lake_contains(&waters, waters_lake(&waters, i), 50, 50);
    for (int64_t i = 0; !status.failed && i < waters.vertices.count; i++) {
        const WaterVertex *v = waters_vertex(&waters, i);
        REQUIRE(isfinite(v->x + v->y + v->z + v->width_m + v->depth_m));
    }
    waters_free(&waters);
    return status;
}

static void carve_small_map(const Earthworks *works) {
    enum { SIDE = 8, CELLS = SIDE * SIDE };
    const Frame frame = frame_of_world(SIDE, SIDE, works->map.width_m / SIDE, works->map.wrap);
    if (frame_check(&frame).failed || fabs(works->map.height_m / works->map.width_m - 1) > 0.1)
        return;
    float ground_m[CELLS] = {0}, height_m[CELLS], deck_m[CELLS], protect[CELLS] = {0};
    uint8_t mark[CELLS] = {0}, kind[CELLS] = {0};
    carve_protect(&frame, works, protect);
    if (!carve(&frame, works, &(Carving){ground_m, NULL, NULL, height_m, deck_m, mark, kind})
             .failed)
        for (int i = 0; i < CELLS; i++)
            REQUIRE(isfinite(height_m[i]) && mark[i] < works->mark_count);
}

Status fuzz_earthworks(char *text, size_t size) {
    Earthworks works;
    const Status status = earthworks_parse(text, &works);
    if (!status.failed) {
        carve_small_map(&works);
        earthworks_keep(&works, (Extent){10, 10, 50, 50});
    }
    earthworks_free(&works);
    return status;
}

/* What was read can be written, and read again. */
Status fuzz_instances(char *text, size_t size) {
    Instances once = {0}, twice = {0};
    const Status status = instances_read(fuzz_save("scatter.txt", text, size), &once);
    if (!status.failed) {
        char *bytes;
        FILE *file = open_memstream(&bytes, &size);
        REQUIRE(file && !instances_write(&once, file).failed && fclose(file) == 0);
        REQUIRE(!instances_read(fuzz_save("scatter.txt", bytes, size), &twice).failed);
        REQUIRE(twice.items.count == once.items.count && twice.kinds.count == once.kinds.count);
        free(bytes);
    }
    instances_free(&once);
    instances_free(&twice);
    return status;
}

/* An export removes what its ledger lists, so no name may lead out of the folder. */
Status fuzz_ledger(char *text, size_t size) {
    List entries = {0};
    const char *kind;
    const Status status = bundle_parse_ledger(text, &entries, &kind);
    for (int64_t i = 0; !status.failed && i < entries.count; i++) {
        const BundleEntry *entry = (const BundleEntry *)entries.items + i;
        REQUIRE(*entry->name && !strchr("/.", *entry->name) && !strstr(entry->name, "/."));
        REQUIRE(bundle_find(&entries, entry->name) && entry->bytes >= 0);
    }
    list_free(&entries);
    return status.failed || kind ? status : FAIL("not a ledger");
}
