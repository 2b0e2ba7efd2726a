# graben gltf, read back by gltf-validator, by three.js and by its own check.
load ../helpers
load ../scenes

setup_file() {
    set -o pipefail
    cd "$BATS_FILE_TMPDIR" || return
    export F=$BATS_FILE_TMPDIR
    lopsided | colored >ground.grid
    cat >scatter.txt <<'END'
graben scatter 1
chunk_m 256
kind conifer #204020 10 2 0.5 pine "$(x)" </script>
kind rock #808080 1 1 1 boulder
chunk 0 0
0 200.5 40.25 12.5 90 1.5
chunk 1 1
1 300 330 37.5 215 0.75
0 511 383 63 10 1
end 3
END
    graben gltf --quiet ground.grid --out packed
    # Vertices of every level, on seams and at the corners too.
    printf '%s\n' '8 16' '120 304' '256 96' '400 256' '256 256' '504 376' '40 200' '328 8' >points
}

# drop DIR LEVEL NODE FIELDS
drop() {
    in_node gltf-read drop "$1" "$2" "$3" | cut -d ' ' -f "$4"
}

@test "every file passes gltf-validator, packed or plain, and the whole world needs no extension" {
    slow
    graben gltf "$F/ground.grid" --plain --out plain
    [ "$(in_node gltf-read validate {"$F/packed",plain}/{world.glb,chunks/*.glb})" = "26 valid" ]
    run ! grep -q extensions "$F/packed/world.glb"
    graben gltf --check plain --source "$F/ground.grid"
    holds "$(cat plain/chunks/* | wc -c) > 3 * $(cat "$F"/packed/chunks/* | wc -c)"
}

@test "three.js finds the heights, normals and colours of graben sample at every level" {
    slow
    sampled "$F/ground.grid" 3 <"$F/points" >heights
    for level in 0 1 2; do
        in_node gltf-read drop "$F/packed" "$level" ground <"$F/points" >"hits$level"
        holds "$(worst heights <(cut -d ' ' -f 1 "hits$level")) <= 1 / 128 + 0.0001"
    done
    holds "$(worst <(sampled "$F/ground.grid" 4-6 <"$F/points") <(cut -d ' ' -f 2-4 hits0)) < 0.01"
    # Eight linear bits are coarse in the dark, so this takes the bright points.
    awk '{ print $1 / 2.1, $2 / 1.6, 90 }' "$F/points" | sed -n '2p;4,6p' >colors
    holds "$(worst colors <(cut -d ' ' -f 5-7 hits0 | sed -n '2p;4,6p')) < 2.5"
}

@test "a level's geometric error bounds how far it is from the finest, and is reached" {
    slow
    grid 128 128 2 'height = 5 + 8 * (column == 33 || column == 34) * (row == 17 || row == 18)' >spike.grid
    graben gltf spike.grid --out spike
    # The spike is one vertex of levels 0 and 1, with half its height at the posts beside it.
    [ "$(jq -c '[.chunks[].levels[].geometric_error_m]' spike/manifest.json)" = "[0,2,8]" ]
    [ "$(echo 68 220 | drop spike 0 ground 1) $(echo 68 220 | drop spike 2 ground 1)" = "13.0000 5.0000" ]
    [ "$(jq -c '[.chunks[].levels[].triangles]' spike/manifest.json)" = "[$((2 * 128 * 132)),$((2 * 64 * 68)),$((2 * 32 * 36))]" ]
}

@test "Chromium shows no crack between levels, and does once the skirts are hidden" {
    slow
    in_node gltf-cracks "$F/packed" 256 256 30 >counts
    [ "$(jq -c '[.skirts, .world, .scene]' counts)" = "[0,0,0]" ]
    holds "$(jq .bare counts) > 100"
}

@test "the sea is at 0, a lake is level up to its banks, and a hole is open" {
    slow
    [ "$(printf '8 16\n400 256\n' | drop "$F/packed" 2 water 1 | xargs)" = "0.0000 none" ]
    grid 256 128 2 'height = 100 + hypot(x - 256, y - 128) / 4' 'water = max(110.5 - height, 0)' |
        graben calc --type u8 'hole = abs(x - 100) < 4 && abs(y - 60) < 4' >lake.grid
    graben gltf lake.grid --out lake
    [ "$(printf '%s\n' '256 128' '215 128' '284 157' '320 128' | drop lake 0 water 1 | xargs)" = "110.5000 110.5000 110.5000 none" ]
    printf '%s\n' '97 57' '103 63' '105 60' | drop lake 0 ground 1 | xargs | grep -x 'none none 141.*'
    graben gltf --check lake --source lake.grid
}

@test "scattered things keep their places, yaws, sizes and names" {
    slow
    in_node gltf-read copies "$F/packed" | sort >found
    diff - found <<'END'
200.50 40.25 12.50 90.00 1.50 pine "$(x)" </script>
300.00 330.00 37.50 215.00 0.75 boulder
511.00 383.00 63.00 10.00 1.00 pine "$(x)" </script>
END
}

@test "check catches one changed edge vertex, from the files alone" {
    graben gltf --check "$F/packed" --source "$F/ground.grid"
    graben calc --in "$F/ground.grid" 'height = height + 0.125 * (column == 128 && row == 150)' >other.grid
    graben gltf other.grid --window-m 256,0,256,256 --out other
    cp -r "$F/packed" spoilt
    cp other/chunks/x1_y0_lod* spoilt/chunks/
    fails_check 'differ on their seam at east 256, north 8[24]' graben gltf --check spoilt
    cp "$F"/packed/chunks/x1_y0_lod[12].glb spoilt/chunks/
    fails_check 'lod1.glb: .* in the finest level' graben gltf --check spoilt
    fails_check 'east 256, north 84 .* and the source' graben gltf --check "$F/packed" --source other.grid
}

@test "check catches damaged files and a manifest that does not fit them" {
    cp -r "$F/packed" spoilt
    jq '.chunks[0].levels[2].geometric_error_m /= 2 | .chunks[1].bounds.max[1] -= 1' "$F/packed/manifest.json" >spoilt/manifest.json
    truncate -s -4 spoilt/chunks/x0_y1_lod1.glb
    rm spoilt/chunks/x1_y1_lod2.glb
    run -1 graben gltf --check spoilt
    [[ $output == *"geometric error"* && $output == *"outside the bounds"* ]]
    [[ $output == *"x0_y1_lod1.glb: it is not a whole"* && $output == *"x1_y1_lod2.glb: No such file"* ]]
    cp -r "$F/packed" bare
    sed -i 's/"name":"skirt"/"name":"other"/' bare/chunks/x0_y0_lod0.glb
    fails_check 'skirt is missing' graben gltf --check bare
    jq '.chunks[0].levels[0].file = "../x"' "$F/packed/manifest.json" >spoilt/manifest.json
    refuses 'not the name of a file in the folder' graben gltf --check spoilt
}

@test "a chunk made alone, on one thread, or a turn of the world away, is the same" {
    graben gltf "$F/ground.grid" --window-m 0,0,256,256 --threads 1 --out alone
    for level in 0 1 2; do
        cmp {alone,"$F/packed"}/chunks/x0_y0_lod$level.glb
    done
    grid 64 32 4 --wrap 'height = 20 + 5 * noise(60, 2)' >round.grid
    graben gltf round.grid --window-m -256,0,512,128 --out round
    graben gltf --check round --source round.grid
    [ "$(jq -c '[.chunks[] | [.x, .bounds.max[1], .levels[].geometric_error_m]] | [.[0][0], .[0][1:] == .[1][1:]]' round/manifest.json)" = "[-1,true]" ]
}

@test "ground with no data is left out, and a heightmap may come down a pipe" {
    grid 128 64 4 'height = x > 256 || hypot(x - 90, y - 90) < 21 ? nan : 3 + y / 9' | tee holed.grid | graben gltf --out holed
    graben gltf --check holed --source holed.grid
    [ "$(jq -c '[.chunks[] | [.x, .y]]' holed/manifest.json)" = "[[0,0]]" ]
    holds "$(jq '.chunks[0].levels[0].triangles' holed/manifest.json) < 2 * 128 * 128"
}

@test "what cannot be exported is refused, and leaves the last export whole" {
    cp -r "$F/packed" kept
    refuses 'the nearest are 256 and 512' graben gltf "$F/ground.grid" --chunk-m 300 --out kept
    refuses 'outside elevation_m .* \[-1[0-9], [0-9]+\] would fit' graben gltf "$F/ground.grid" --elevation-m 0,50 --out kept
    refuses 'off the ground' graben gltf "$F/ground.grid" --window-m 600,0,10,10 --out kept
    grid 50 50 4000 'height = 1' >vast.grid
    refuses 'at most 262144' graben gltf vast.grid --out kept
    refuses 'name it with --out' graben gltf "$F/ground.grid"
    grid 128 128 2 'height = 9 * x' >cliff.grid
    refuses 'larger --chunk-m, or --plain' graben gltf cliff.grid --out kept
    diff -r "$F/packed" kept
}
