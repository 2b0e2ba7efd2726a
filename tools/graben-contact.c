/* contact: small copies of several pictures on one sheet, each with a caption. */
#include <string.h>

#include "cli/output.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "draw/relief/contact.h"

static int64_t side = 800, columns;

static const Option options[] = {
    {"side", OPTION_INTEGER(&side, 16, 1 << 14), "the pixels along each copy's longer side"},
    {"columns", OPTION_INTEGER(&columns, 1, 1024),
     "copies in a row; by default as many as suit a screen"},
    {0},
};

static const Tool tool = {"contact", "put pictures side by side on one sheet", "[CAPTION=]PNG...",
                          TOOL_WRITES, options};

int main(int argc, char **argv) {
    Command *command = tool_start(argc, argv, &tool);
    const List *operands = &command->operands;
    if (!operands->count)
        die("name the pictures, as in: graben contact 'seed 1=a.png' 'seed 2=b.png'");
    output_refuse_terminal(command->out);
    Contact sheet = {0};
    for (int64_t i = 0; i < operands->count; i++) {
        char *path = tool_format("%s", word_at(operands, i));
        const char *caption = strchr(path, '=') ? next_field(&path, '=') : path;
        output_refuse_input(command->out, path);
        Pool *pool = tool_array(1, sizeof *pool);
        Text *file = tool_array(1, sizeof *file);
        FILE *stream = open_input(path);
        Picture picture;
        check_in(path, text_read(file, stream, PICTURE_MAX_FILE_BYTES));
        fclose(stream);
        check_in(path, picture_decode(file, 8, pool, &picture));
        if (i == 0)
            check(contact_start(&picture, operands->count, columns, side, &command->pool, &sheet));
        contact_put(&sheet, i, &picture, caption);
        pool_free(pool);
        list_free(file);
    }
    output_close(picture_write(&sheet.picture, output_open(command->out)));
    return 0;
}
