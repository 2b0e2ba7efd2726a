#include "draw/relief/contact.h"

#include <string.h>

#include "base/numeric.h"
#include "base/parallel.h"

enum { GLYPH_WIDTH = 5, GLYPH_HEIGHT = 7, DOT = 2, GAP = 12, PAPER = 32, INK = 235 };
enum { CAPTION_HEIGHT = GLYPH_HEIGHT * DOT + GAP / 2, GLYPHS_PER_STRIP = 13 };
#define SCREEN_ASPECT 1.5

static const char LETTERS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.,";
static const char *const STRIPS[][GLYPH_HEIGHT] = {
    {" ###  ####   #### ####  ##### #####  #### #   #  ###    ### #   # #     #   # ",
     "#   # #   # #     #   # #     #     #     #   #   #      #  #  #  #     ## ## ",
     "#   # #   # #     #   # #     #     #     #   #   #      #  # #   #     # # # ",
     "##### ####  #     #   # ####  ####  #  ## #####   #      #  ##    #     # # # ",
     "#   # #   # #     #   # #     #     #   # #   #   #      #  # #   #     #   # ",
     "#   # #   # #     #   # #     #     #   # #   #   #   #  #  #  #  #     #   # ",
     "#   # ####   #### ####  ##### #      #### #   #  ###   ##   #   # ##### #   # "},
    {"#   #  ###  ####   ###  ####   #### ##### #   # #   # #   # #   # #   # ##### ",
     "##  # #   # #   # #   # #   # #       #   #   # #   # #   # #   # #   #     # ",
     "##  # #   # #   # #   # #   # #       #   #   # #   # #   #  # #   # #     #  ",
     "# # # #   # ####  #   # ####   ###    #   #   # #   # # # #   #     #     #   ",
     "#  ## #   # #     # # # # #       #   #   #   #  # #  # # #  # #    #    #    ",
     "#  ## #   # #     #  #  #  #      #   #   #   #  # #  ## ## #   #   #   #     ",
     "#   #  ###  #      ## # #   # ####    #    ###    #   #   # #   #   #   ##### "},
    {" ###    #    ###  ####     #  #####  ###  #####  ###   ###                    ",
     "#   #  ##   #   #     #   ##  #     #         # #   # #   #                   ",
     "#  ##   #       #     #  # #  ####  #        #  #   # #   #                   ",
     "# # #   #      #   ###  #  #      # ####    #    ###   ####  ###              ",
     "##  #   #     #       # #####     # #   #   #   #   #     #              ##   ",
     "#   #   #    #        #    #  #   # #   #   #   #   #     #        ##     #   ",
     " ###   ###  ##### ####     #   ###   ###    #    ###   ###         ##    #    "},
};

/* The size at which a picture just fits a box. */
static void fit(const Picture *picture, int64_t *width, int64_t *height) {
    if (picture->width * *height > picture->height * *width)
        *height = max_i64(1, picture->height * *width / picture->width);
    else
        *width = max_i64(1, picture->width * *height / picture->height);
}

Status contact_start(const Picture *model, int64_t count, int64_t columns, int64_t side, Pool *pool,
                     Contact *sheet) {
    *sheet = (Contact){.width = side, .height = side};
    fit(model, &sheet->width, &sheet->height);
    const double tall = (double)sheet->height / (double)sheet->width;
    columns = columns ? columns : (int64_t)(sqrt(SCREEN_ASPECT * (double)count * tall) + 0.5);
    sheet->columns = max_i64(1, min_i64(columns, count));
    Picture *picture = &sheet->picture;
    *picture = (Picture){.width = GAP + sheet->columns * (sheet->width + GAP),
                         .height = GAP + ceil_div(count, sheet->columns) *
                                             (sheet->height + CAPTION_HEIGHT + GAP),
                         .channels = 3,
                         .bits = 8};
    if (picture->width * picture->height > PICTURE_MAX_PIXELS ||
        max_i64(picture->width, picture->height) > PICTURE_MAX_SIDE)
        return FAIL("the sheet would be too large for a picture; give a smaller --side");
    picture->pixels = POOL_ARRAY(pool, uint8_t, 3 * picture->width * picture->height);
    TRY(pool_status(pool));
    memset(picture->pixels, PAPER, (size_t)(3 * picture->width * picture->height));
    return OK;
}

static void draw_caption(const Contact *sheet, uint8_t *corner, const char *caption) {
    const int64_t advance = (GLYPH_WIDTH + 1) * DOT;
    for (int64_t i = 0; caption[i] && (i + 1) * advance <= sheet->width; i++) {
        const bool is_small = caption[i] >= 'a' && caption[i] <= 'z';
        const char *letter = strchr(LETTERS, is_small ? caption[i] - 'a' + 'A' : caption[i]);
        for (int64_t y = 0; letter && y < (int64_t)GLYPH_HEIGHT * DOT; y++) {
            const int64_t glyph = letter - LETTERS;
            const char *dots = STRIPS[glyph / GLYPHS_PER_STRIP][y / DOT] +
                               glyph % GLYPHS_PER_STRIP * (GLYPH_WIDTH + 1);
            for (int64_t x = 0; x < advance; x++)
                if (dots[x / DOT] == '#')
                    memset(corner + 3 * (y * sheet->picture.width + i * advance + x), INK, 3);
        }
    }
}

/* The mean of a box of pixels, laid over the paper. */
static void average(const Picture *picture, const int64_t across[2], const int64_t down[2],
                    uint8_t *rgb) {
    int64_t sums[3] = {0}, weight = 0;
    for (int64_t y = down[0]; y < max_i64(down[1], down[0] + 1); y++)
        for (int64_t x = across[0]; x < max_i64(across[1], across[0] + 1); x++, weight += 255) {
            const uint8_t *pixel = picture->pixels + 4 * (y * picture->width + x);
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += pixel[channel] * pixel[3] + PAPER * (255 - pixel[3]);
        }
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] = (uint8_t)((sums[channel] + weight / 2) / max_i64(weight, 1));
}

void contact_put(const Contact *sheet, int64_t place, const Picture *picture, const char *caption) {
    const int64_t left = GAP + place % sheet->columns * (sheet->width + GAP);
    const int64_t top = GAP + place / sheet->columns * (sheet->height + CAPTION_HEIGHT + GAP);
    const int64_t stride = 3 * sheet->picture.width;
    uint8_t *corner = sheet->picture.pixels + top * stride + 3 * left;
    draw_caption(sheet, corner, caption);
    int64_t width = sheet->width, height = sheet->height;
    fit(picture, &width, &height);
    PARALLEL_FOR(y, 0, height, picture->width * picture->height)
        for (int64_t x = 0; x < width; x++)
            average(picture,
                    (int64_t[]){x * picture->width / width, (x + 1) * picture->width / width},
                    (int64_t[]){y * picture->height / height, (y + 1) * picture->height / height},
                    corner + (CAPTION_HEIGHT + y) * stride + 3 * x);
}
