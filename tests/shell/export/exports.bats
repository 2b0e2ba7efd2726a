#!/usr/bin/env bats
# What all exports share: their folders, graben check, and the targets of the DAG.
load ../engines

WINDOW=(--window-m '0,0,520,280' --tiles '2,2' --elevation-m '-256,512')

unreal() {
    graben unreal "${1:-$GROUND}" "${WINDOW[@]}" --size 64 --out u
}

@test "check catches one changed edge vertex, with or without the ground" {
    unreal
    graben check u
    reader poke u x1_y0/height.png 0 17 1
    fails 'edges are identical: 1 fault: tile x 1 y 0, column 0, row 17.*height.*west' graben check u
    graben unity "$GROUND" "${WINDOW[@]}" --size 65 --out y
    reader poke y heights/height_1_1.raw 9 0 1
    fails 'edges are identical: 1 fault: tile x 1 y 1, column 9, row 0.*north' graben check y
    graben jolt "$GROUND" "${WINDOW[@]}" --size 64 --out j
    reader poke j height_0_0.f32 63 5 1
    fails 'edges are identical: 1 fault' graben check j
    graben godot "$GROUND" "${WINDOW[@]}" --size 64 --out g
    reader poke g height_0_0.r16 63 5 1
    graben check g
    fails 'half a step.*1 fault: height_0_0.r16, column 63, row 5' graben check g --source "$GROUND"
}

@test "check catches one bad weight, a clipped height and another ground" {
    unreal
    fails 'half a step' graben check u --source <(graben calc 'height = height + 0.01' <"$GROUND")
    reader poke u x0_y1/grass.png 20 30 1
    fails 'sum to 255.*1 fault: tile x 0 y 1, column 20, row 30.*sum to 25[46]' graben check u
    reader poke u x0_y0/height.png 5 5 40000
    fails 'clipped: 1 fault: x0_y0/height.png, column 5, row 5' graben check u
}

@test "check catches wrong numbers to type" {
    unreal
    cp u/Region.json right.json
    while IFS='|' read -r change fault; do
        cp right.json u/Region.json
        edit u "$change"
        fails "$fault" graben check u --source "$GROUND"
    done <<'END'
.scale[2] *= 1.001|half a step
.scale[2] /= 9|the ground spans.*but the scale only
.scale[0, 1] = 100|spacing of 1 m, not 2 m
.tiles[3].location[1] += 200|tile x 1 y 1 lies 0 m east, -2 m north
.components.quads = 31|components do not make up
.size = 66|nearest legal are 64 and 71
.size = 127|its size is 64 x 64, not 127 x 127
END
    for change in '.tiles[0].height = "../x.png"' 'del(.tiles[1])' '.columns = 1e9' '.engine = "x"' '[]' '.tiles[0].layers[0] = 99'; do
        jq "$change" right.json >u/Region.json
        refuses Region.json graben check u
    done
}

@test "check catches a file that is missing, cut, linked or given a gamma" {
    unreal
    cp -r u whole
    rm u/x1_y1/rock.png
    fails 'x1_y1/rock.png is missing' graben check u
    ln -s ../../whole/x1_y1/rock.png u/x1_y1/rock.png
    fails 'symbolic link' graben check u
    truncate -s 300 whole/x0_y0/height.png
    fails 'height.png: a damaged PNG' graben check whole
    gdal_translate -q -co PNG_GAMMA=0.45 u/x0_y0/height.png whole/x0_y0/height.png
    fails 'gamma' graben check whole
    graben godot "$GROUND" --size 64 --tiles 1,1 --out g
    spoil g/control_0_0.exr 900
    fails 'control_0_0.exr: damaged' graben check g
}

@test "only stale files are written again; old ones go, and an engine's own stay" {
    unreal
    echo guid >u/x0_y0/height.png.meta
    find u -type f -exec touch -d 2001-01-01 {} +
    unreal
    [ -z "$(find u -type f -newermt 2002-01-01)" ]
    graben calc 'height = height + (hypot(x - 200, y - 90) < 9)' <"$GROUND" >dug.grid
    spoil u/x0_y0/rock.png 50
    touch -d 2001-01-01 u/x0_y0/rock.png
    unreal dug.grid
    [ "$(find u -type f -newermt 2002-01-01 | sort | xargs)" = 'u/files.txt u/x0_y0/rock.png u/x1_y1/height.png' ]
    graben unreal "$GROUND" --size 64 --tiles 1,1 --out u
    [ "$(echo u/x*)" = u/x0_y0 ]
    [ "$(<u/x0_y0/height.png.meta)" = guid ]
    graben check u --source "$GROUND"
}

@test "an export that fails or is killed leaves the last one whole" {
    unreal
    cp -r u before
    graben calc 'height = height + 1' <"$GROUND" >raised.grid
    refuses 'would fit' graben unreal raised.grid --elevation-m 0,1 --out u
    refuses 'cannot write u/.*too large' bash -c 'ulimit -f 8; exec graben unreal raised.grid --out u'
    diff -r u before
    [ -z "$(find . -name '.graben*')" ]
    graben unreal raised.grid --spacing-m 0.02 --size 256 --threads 1 --out u &
    until [ -e .graben-export-u/new/x1_y0 ]; do sleep 0.01; done
    kill -9 $!
    wait $! || true
    diff -r u before
    unreal raised.grid
    graben check u --source raised.grid
    [ -z "$(find . -name '.graben*')" ]
}

@test "a folder that is not this export's own is left alone" {
    mkdir mine && echo words >mine/README.txt
    refuses 'not an earlier export' graben jolt "$GROUND" --out mine
    refuses 'is a file' graben jolt "$GROUND" --out mine/README.txt
    refuses 'from outside it' graben jolt "$GROUND" --out .
    unreal
    refuses 'holds an export of graben unreal' graben jolt "$GROUND" --out u
    [ "$(<mine/README.txt)" = words ]
    mkdir real && ln -s real link
    graben jolt "$GROUND" --tiles 1,1 --size 8 --out link/
    [ -L link ]
    [ -f real/Region.json ]
}

@test "any names of materials give files that Windows and the tiled import accept" {
    names='CON,Rock,rock,height,snow x2,aux.old,../up,草,"q"'
    grid 9 9 1 --type u8 --class-names "$names" 'class = column' >class.grid
    /usr/bin/python3 - <<'END'
import zlib
data = open("class.grid", "rb").read()
text = data[:4096].rstrip(b"\n")[:-21].replace(b"layer class ", b"layer material0 ")
head = (text + b"header_crc32 %08x\n" % zlib.crc32(text)).ljust(4096, b"\n")
open("named.grid", "wb").write(head + data[4096:-9] + b"%08x\n" % zlib.crc32(head + data[-25:-21]))
END
    graben calc --type u8 --in named.grid material{1,2,3}=material0 weight0=255 weight{1,2,3}=0 height=1 >odd.grid
    graben unreal odd.grid --size 8 --out u
    [ "$(jq -r '.tiles[0].weights | map(ltrimstr("x0_y0/") | rtrimstr(".png")) | join(" ")' u/Region.json)" = \
        'CON_2 Rock rock_2 height_2 snow_x_2 aux_old up layer q' ]
    [ "$(jq -r '[.layers[].name] | join(",")' u/Region.json)" = "$names" ]
    graben check u --source odd.grid
    echo '00000000 0 X0_y0/other.png' >>u/files.txt
    mkdir u/X0_y0 && touch u/X0_y0/other.png
    fails 'differ only by case' graben check u
}

@test "check tells a picture of this world from one of another seed, or one that is flipped" {
    painting 240 120 'if(hypot((x - 100) / 1.7, y - 55) + 9 * noise(40, 1) < 40, 0x7fb069, 0x1b3a6b)' >painting.png
    echo '{"classes": [{"name": "sea", "color": "#1b3a6b", "sea": true},
        {"name": "hills", "color": "#7fb069", "uplift_mm_yr": 0.5}]}' >legend.json
    for seed in 1 2; do
        graben classify --legend legend.json --width-km 24 --cell-m 75 --seed "$seed" --coast-jitter-px 3 <painting.png |
            graben calc 'height = if(land, 200 + 50 * noise(900, 1), -90)' >"$seed.grid"
        graben hillshade --tint "$seed.grid" | graben export --format png >"$seed.png"
    done
    graben check 1.png --source 1.grid
    fails 'does not show this ground' graben check 2.png --source 1.grid
    /usr/bin/python3 -c 'from PIL import Image, ImageOps
image = Image.open("1.png").convert("RGB")
image.transpose(Image.FLIP_TOP_BOTTOM).save("flipped.png")
ImageOps.invert(image).crop((0, 0, 160, 160)).resize((400, 400), Image.BICUBIC).save("part.png")'
    fails 'does not show' graben check flipped.png --source 1.grid
    graben check part.png --source 1.grid --window-m 0,0,12000,12000
    refuses 'give the --window-m' graben check part.png --source 1.grid
    refuses 'too little coast' graben check 1.png --source <(graben calc 'land = 1' <1.grid)
}

@test "the targets export and check a world with its rivers and roads, and only when they must" {
    slow
    graben init world
    jq '.cell_m = 250 | .tiles = {size_m: 8000, cell_m: 50, window_m: [16000, 16000, 16000, 8000]}
        | .pipeline.unreal = {size: 127}' world/planet.json >planet.json
    mv planet.json world
    targets=(unreal unity godot jolt gis)
    graben make -C world "${targets[@]}" 2>said
    [ "$(grep -c '^ok .*every file is there' said)" = 5 ]
    [ "$(jq -c '[.scale[2], .size, (.splines[] | length > 0)]' world/out/unreal/Region.json)" = '[600,127,true,true]' ]
    cmp world/out/{,unity/}overlay.json
    reader agree world/out/unreal world/out
    # A river's spline lies on the water that the ground has there.
    read -r east north z < <(jq -r '.world_to_map as $to | .splines.rivers | max_by(.points | length).points[1] |
        "\(.[0] * $to.east_m[0] + $to.east_m[2]) \(.[1] * $to.north_m[1] + $to.north_m[2]) \(.[2] / 100)"' world/out/unreal/Region.json)
    holds "abs($(graben sample world/out --at "$east,$north" --json | jq '.[0].height_m') - $z) < 25"
    holds "abs($(gdallocationinfo -valonly -geoloc world/out/gis/detail/height.vrt 25025 17025) - \
        $(graben sample world/out --at 25025,17025 --json | jq '.[0].height_m')) < 1e-4"
    graben make -C world "${targets[@]}" 2>said
    [ "$(grep -c making said)" = 0 ]
    rm world/out/jolt/height_0_0.f32
    echo >>world/out/godot/README.txt
    graben make -C world "${targets[@]}" 2>said
    [ "$(grep -o 'making .*' said | xargs)" = 'making godot/ making jolt/' ]
}
