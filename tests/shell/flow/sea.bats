# One sea for every tool, and basins that stay dry.
load ../helpers

export GDAL_PAM_ENABLED=NO

# A shore at x = 300 m, and a bowl inland whose floor is 60 m below sea level.
coast() { grid 80 60 30 'height = min((x - 300) / 4, hypot(x - 1605, y - 915) / 2 - 60)'; }

is_blue() { graben hillshade --tint | graben calc --type u8 'blue = relief % 256 > floor(relief / 65536) + 20' | graben pick blue; }

@test "import, rivers and sea mark the sea that is open to an edge, and no other" {
    coast >coast.grid
    graben calc --type u8 'land = x > 300' coast.grid >marked.grid
    graben sea coast.grid | graben diff - marked.grid
    graben rivers coast.grid | graben diff --layer land - marked.grid
    graben export --format tif coast.grid >coast.tif
    gdal_translate -q -co PROFILE=BASELINE coast.tif plain.tif
    gdal_translate -q -of PNG -ot UInt16 -scale -100 600 0 65535 coast.tif plain.png
    graben import --cell-m 30 plain.tif | graben diff - marked.grid
    graben import --cell-m 30 --range -100,600 plain.png | tee map.grid | graben diff --layer land - marked.grid
    is_blue <map.grid | graben diff - <(graben calc --made-only --type u8 'blue = x < 300' coast.grid)
    graben import coast.tif | graben diff - coast.grid
    holds "$(measure min <(graben sea --sea none coast.grid) land) == 1"
    holds "$(measure max <(graben sea --sea all coast.grid) 'land != (height > 0)') == 0"
}

@test "a map that is all below sea level is land, and a real one says so for every tool" {
    grid 40 30 30 'height = x / 100 - 50' >polder.grid
    holds "$(measure mean <(graben rivers --channel-area-m2 1e9 polder.grid | is_blue) blue) == 0"
    graben export --format tif polder.grid >plain.tif
    gdal_translate -q -a_srs EPSG:32631 -a_ullr 600000 5800900 601200 5800000 plain.tif polder.tif
    graben import polder.tif >real.grid
    [ "$(layers real.grid)" = land,height ]
    holds "$(measure min real.grid land) == 1"
}

@test "a dry basin's rivers end on its floor, and a shallow hollow is still filled" {
    coast | graben sea --dry-basins-m 50 >dry.grid
    holds "$(measure max dry.grid '(lake == 2) != (height == -60)') == 0"
    graben mfd dry.grid | graben rivers --channel-area-m2 2e4 --rivers r.json --lakes l.json >wet.grid
    graben check --rivers r.json --lakes l.json wet.grid
    [ "$(jq -c '[.features[].properties | [.into, .level_m, .depth_m]]' l.json)" = '[["none",-60,0]]' ]
    holds "$(measure max wet.grid 'lake ? area : 0') > 1e6"
    holds "$(measure max <(coast | graben sea --dry-basins-m 500) lake) == 0"
}
