# A small world for the tests of tile, erode, channel and sculpt.

# hill_world: makes world.grid and rivers.table. It is 3210 m round, which is an odd number of
# samples, with hills across the seam, a lake, a beach in the south and cliffs in the north.
hill_world() {
    grid 321 160 10 --wrap '_r = hypot(min(x, 3210 - x) / 1.5, y - 800) + 25 * noise(500, 1)' \
        '_ground = (560 - _r) * 0.45 + clamp((560 - _r) / 12, 0, 22) * noise(330, 2)' \
        '_plain = min(3, (330 - hypot(x - 1500, y - 800)) / 40)' \
        '_lake = hypot(x - 1500, y - 800) < 80' \
        'height = _lake ? -2 : max(max(_ground, _plain), -20)' 'lake_level = _lake ? 3 : nan' \
        'erodibility = exp(noise(900, 3) / 2 - 1)' \
        'sediment = x > 1000 && x < 2000 && y < 680 ? 100 : 0' 'exposure = 200 * (y > 800)' |
        graben calc --type u8 'lake = !isnan(lake_level)' 'land = lake || height > 0' \
            'class = land + (height > 100)' 'rock = noise(200, 4) > 0' 'biome = y > 790' |
        graben mfd --quiet |
        graben rivers --quiet --channel-area-m2 20000 --rivers rivers.geojson --table rivers.table --out world.grid
}

# numpy CODE: runs Python with the helpers of painted.py.
numpy() {
    PYTHONPATH=$ROOT/tests/shell /usr/bin/python3 -B -c "from painted import *
$1"
}
