load helpers

@test "level ground has the brightness of the light's altitude" {
    grid 8 8 10 'height = 5' | graben hillshade --altitude 60 >shade.grid
    holds "abs($(measure mean shade.grid shade) - 255 * sqrt(3) / 2) <= 0.5"
}
