/* What people type: ESRI ASCII grids, the headers of arrays, calc's expressions, and the JSON that
 * the studio patches. */
#include "field/calc/expression.h"
#include "formats/ascii.h"
#include "formats/npy.h"
#include "fuzz/fuzz.h"
#include "studio/patch.h"
#include "studio/scan.h"

Status fuzz_ascii(char *text, size_t size) {
    AsciiHeader header = {0};
    TRY(ascii_read_header(text, &header));
    const int64_t cells = frame_cells(&header.frame);
    REQUIRE(cells <= (int64_t)size && header.frame.cell_m > 0 && header.cell_height > 0);
    float *values = malloc(cells * sizeof *values);
    const Status status = ascii_read_values(&header, values);
    for (int64_t i = 0; !status.failed && i < cells; i++) {
        double again;
        REQUIRE(isnan(values[i]) ||
                (parse_real(digits_of_float(values[i]).text, &again) && (float)again == values[i]));
    }
    free(values);
    return status;
}

Status fuzz_npy(char *text, size_t size) {
    NpyArray array;
    TRY(npy_read(&(Text){text, .count = (int64_t)size}, &array));
    REQUIRE(array.width * array.height <= (int64_t)size);
    float *values = malloc(array.width * array.height * sizeof *values);
    const Status status = npy_decode(&array, values);
    free(values);
    return status;
}

Status fuzz_calc(char *text, size_t size) {
    static float heights[] = {0, -1.5F, NAN, 3e38F, 1e-40F, 7};
    static uint8_t land[] = {0, 1, 1, 0, 255, 1};
    static Grid grid = {.frame = {3, 2, 25, 998, 5, 1000, .world_height = 500},
                        .layers = {{"height", "m", LAYER_F32, .data = heights},
                                   {"land", "1", LAYER_U8, .data = land}},
                        .layer_count = 2};
    static Expression expression;
    grid.frame.wrap = size % 2;
    TRY(expression_parse(text, &grid, &expression));
    float result[COUNT_OF(heights)];
    expression_run(&expression, &grid.frame, result);
    return OK;
}

/* The input is a line with the pointer, a line with the value (empty to remove), and the JSON. */
Status fuzz_patch(char *text, size_t size) {
    char *json = text;
    const char *pointer = next_field(&json, '\n'), *value = next_field(&json, '\n');
    Text once = {0}, twice = {0};
    const Status status =
        patch_json(json, size - (json - text), pointer, *value ? value : NULL, &once);
    REQUIRE(!status.failed || !once.count);
    if (!status.failed) {
        const char *result = text_string(&once);
        REQUIRE(scan_document((TextSpan){skip_bom(result), result + once.count}, PATCH_MAX_DEPTH)
                    .start);
    }
    /* Setting it again changes nothing, unless the pointer means the end of a list. */
    if (!status.failed && *value && !strstr(pointer, "/-")) {
        REQUIRE(!patch_json(once.items, once.count, pointer, value, &twice).failed);
        REQUIRE(strcmp(text_string(&once), text_string(&twice)) == 0);
    }
    list_free(&once);
    list_free(&twice);
    return status;
}
