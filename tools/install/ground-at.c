/* What a game does with libgraben: prints the height, the spacing of the samples and the chief
 * material at a point. It is both C and C++.
 *
 *     cc ground-at.c $(pkg-config --cflags --libs graben) -o ground-at
 *     ./ground-at out 17350 24700
 */
#include <graben/graben.h>
#include <locale.h>

static Status describe(Mosaic *ground, double east_m, double north_m) {
    float height_m;
    Mix mix;
    TRY(mosaic_values(ground, "height", posts_at(east_m, north_m), &height_m));
    const Status status = mosaic_materials(ground, posts_at(east_m, north_m), &mix);
    if (!status.failed)
        printf("%.3f m high, sampled every %.0f m, on %s\n", height_m,
               mosaic_cell_m(ground, east_m, north_m),
               mosaic_layer(ground, "material0")->labels[mix.material[0]].name);
    return status;
}

int main(int argc, char **argv) {
    setlocale(LC_ALL, "");
    double east_m, north_m;
    if (argc != 4 || !parse_real(argv[2], &east_m) || !parse_real(argv[3], &north_m)) {
        fprintf(stderr, "usage: ground-at OUT EAST_M NORTH_M\n");
        return 2;
    }
    Mosaic *ground;
    Status status = mosaic_open(argv[1], &ground);
    if (!status.failed) {
        status = describe(ground, east_m, north_m);
        mosaic_close(ground);
    }
    if (status.failed)
        fprintf(stderr, "ground-at: %s\n", status.cause);
    return status.failed ? 2 : 0;
}
