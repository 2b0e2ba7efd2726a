load ../helpers
load ../ground

# shot FLAG...: prints a small picture as a grid, with the layers red, green and blue.
shot() {
    graben view --quiet --size-px 120,80 --clouds 0 "$@" >shot.png
    /usr/bin/python3 -c 'import sys, struct, PIL.Image as i
sys.stdout.buffer.write(b"".join(struct.pack("<f", r << 16 | g << 8 | b) for r, g, b in i.open("shot.png").getdata()))' |
        graben import --format f32 --width 120 --height 80 --cell-m 1 --layer rgb |
        graben calc 'red = floor(rgb / 65536)' 'green = floor(rgb / 256) % 256' 'blue = rgb % 256'
}

painted() { grid 200 200 10 "height = $1" | graben calc --type rgb8 "color = $2"; }

@test "a spot on the ground appears where a pinhole camera puts it" {
    painted 10 'hypot(x - 1200, y - 900) < 60 ? 16711680 : 8421504' >spot.grid
    shot spot.grid --position-m 1000,400 --above-m 500 --yaw-deg 0 --pitch-deg -45 --fov-deg 90 >seen.grid
    holds "abs($(measure mean seen.grid 'red > 2 * green ? x : nan') - 60 - 60 * 200 / sqrt(500000)) < 0.7"
    holds "abs($(measure mean seen.grid 'red > 2 * green ? y : nan') - 40) < 0.7"
    shot spot.grid --position-m 1900,1500 --height-m 400 --look-at-m 1200,900 >seen.grid
    holds "abs($(measure mean seen.grid 'red > 2 * green ? x : nan') - 60) < 0.7"
}

@test "no sky shows through the ground, from eye level to the last ring" {
    painted '200 + 4 * noise(150, 1) + hypot(x - 1000, y - 1000) / 4' 16711680 >bowl.grid
    shot bowl.grid --position-m 1003,1004 --above-m 1.7 --yaw-deg 40 --pitch-deg -14 --haze-km 1000000 >seen.grid
    holds "$(measure max seen.grid green) < 45 && $(measure min seen.grid red) > 60"
}

@test "the sky is blue at noon and red toward the setting sun, and haze pales the distance" {
    painted 10 0 >black.grid
    look() { shot black.grid --position-m 1000,100 --above-m 150 --yaw-deg 0 --pitch-deg 0 "$@" >seen.grid; }
    look --hour 12
    holds "$(measure mean seen.grid 'row < 5 ? blue - red : nan') > 50"
    clear=$(measure mean seen.grid 'row == 55 ? green : nan')
    look --hour 12 --haze-km 2
    holds "$(measure mean seen.grid 'row == 55 ? green : nan') > $clear + 40"
    holds "$(measure mean seen.grid 'row == 55 ? green : nan') > $(measure mean seen.grid 'row == 79 ? green : nan') + 20"
    look --azimuth 20 --altitude 1
    holds "$(measure mean seen.grid 'row == 38 ? red - blue : nan') > 40"
}

@test "a ridge behind the camera shades the ground before it" {
    painted '10 + (y < 100) * 400' 8421504 >wall.grid
    ground() { shot wall.grid --position-m 1000,300 --above-m 100 --pitch-deg -40 --altitude 20 --azimuth "$1" >seen.grid && measure mean seen.grid red; }
    holds "$(ground 180) < 0.8 * $(ground 90)"
}

@test "instances are drawn, in the same bytes at any thread count, and tiles look like the whole" {
    coast | graben splat >whole.grid
    graben scatter --quiet whole.grid --out scatter.txt
    camera=(--quiet --size-px '120,80' --position-m '690,100' --above-m 70 --yaw-deg 30)
    graben view "${camera[@]}" whole.grid >trees.png
    GRABEN_SIMD=scalar graben view "${camera[@]}" --threads 1 whole.grid | cmp - trees.png
    graben view "${camera[@]}" --bare whole.grid >bare.png
    run -1 cmp bare.png trees.png
    cut_tiles whole.grid tiles 300,0,200,300 140,0,160,300
    graben view "${camera[@]}" tiles/tiles.txt | cmp - bare.png
}

@test "a bare heightmap gets a camera, and a buried camera is refused" {
    grid 60 60 10 'height = 200 - hypot(x - 300, y - 300) / 3' >hill.grid
    graben view --size-px 32,18 <hill.grid 2>said >hill.png
    grep 'drawn as clay' said
    grep 'the camera is --position-m' said
    refuses 'the camera is buried' graben view --quiet hill.grid --position-m 300,300 --height-m 100
    refuses 'is off the ground' graben view --quiet hill.grid --look-at-m 900,0
}

@test "a build whose ground has colour only in its tiles gets a warning, and clay beyond them" {
    mkdir -p out/tiles
    painted 10 8421504 >painted.grid
    graben pick height painted.grid >out/world.grid
    graben crop --window 0,0,50,50 painted.grid >out/tiles/tile.grid
    echo tile.grid >out/tiles/tiles.txt
    run -0 graben view --quiet --size-px 32,18 --out bare.png out
    [[ $output == *"graben make surface.grid"* ]]
    camera=(--position-m '1500,500' --above-m 300 --pitch-deg -90 --fov-deg 30)
    shot "${camera[@]}" out >beyond.grid
    shot "${camera[@]}" out/world.grid >clay.grid
    graben diff beyond.grid clay.grid
    shot "${camera[@]}" out/tiles/tiles.txt --fallback out/world.grid >beyond.grid
    graben diff beyond.grid clay.grid
    run -0 graben view --quiet --size-px 32,18 --out bare.png out/tiles/tile.grid --fallback out/world.grid
    [[ $output == *"drawn as clay"* ]]
    mv painted.grid out/surface.grid
    run -0 graben view --quiet --size-px 32,18 --out painted.png out
    [ -z "$output" ]
}
