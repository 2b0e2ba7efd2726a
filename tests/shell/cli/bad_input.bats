# Bad input and bad luck: each gets one line of cause and exit 2, and leaves no output.
load ../helpers

READERS=(verify info join hillshade mfd "pick height" "calc a=1" "crop --window 0,0,40,40"
    "resample --cell-m 5" "export --format f32" "diff good.grid -")

good() { grid 40 40 10 'height = x' >good.grid; }

# all_refuse PATTERN FILE
all_refuse() {
    for reader in "${READERS[@]}"; do
        read -ra words <<<"$reader"
        refuses "^graben ${words[0]}: stdin: .*$1" graben "${words[@]}" <"$2"
    done
    refuses "$1" graben hillshade --out out.grid <(cat "$2")
    nothing_left out.grid
}

nothing_left() { [ ! -e "$1" ] && [ -z "$(find . -name '.graben-tmp-*')" ]; }

# claiming WIDTH HEIGHT: prints a sound header of that size, and nothing after it.
claiming() {
    /usr/bin/python3 - "$@" <<'END'
import sys, zlib
w, h = map(int, sys.argv[1:])
text = (f"graben grid 1\nheader_bytes 00004096\nsize {w} {h}\ncell_m 1\norigin 0 0\nworld {w} {h}\n"
        f"wrap 0\nlayer height f32 m {4 * w * h}\n")
print(f"{text}header_crc32 {zlib.crc32(text.encode()):08x}\n".ljust(4096, "\n"), end="")
END
}

@test "an empty grid" {
    good
    all_refuse 'empty, where a grid was expected' /dev/null
}

@test "a cut grid" {
    good
    head -c -1 good.grid >cut.grid
    all_refuse 'cut short' cut.grid
}

@test "a damaged grid" {
    good
    cp good.grid bad.grid
    spoil bad.grid 5000
    all_refuse 'damaged: layer "height" fails its checksum' bad.grid
}

@test "files that are not one grid of this format" {
    good
    refuses 'other data follows.*join' graben verify <(cat good.grid good.grid)
    refuses 'a PNG, not a grid' graben hillshade <(painting 2 2 0)
    refuses 'not a graben grid' graben info <(echo ncols 5)
    refuses 'format 2 is newer' graben info <(sed '1s/1/2/' good.grid)
    refuses 'absent.grid: No such file' graben info absent.grid
    refuses 'Is a directory' graben info .
    refuses 'Is a directory' graben import --format f32 --width 1 --height 1 --cell-m 1 .
}

@test "headers that claim a huge size" {
    refuses 'past the limit' graben info <(claiming 4000000 4000000)
    claiming 65536 65536 >huge.grid
    refuses 'cut short: it has 4096 of its 17179' graben info huge.grid
    refuses 'cut short|more than there is memory' graben info <(cat huge.grid)
    refuses 'past the limit' graben import --format f32 --width 9000000 --height 9000000 --cell-m 1 /dev/null
    refuses 'too small to hold' graben import <(printf 'ncols 60000 nrows 60000 xllcorner 0 yllcorner 0 cellsize 9 1')
    good
    refuses 'past the limit' graben resample --cell-m 0.0001 good.grid
}

@test "memory that runs out" {
    slow
    good
    refuses 'out of memory.*larger cells' bash -c 'ulimit -v 500000; graben resample --threads 1 --cell-m 0.02 good.grid'
}

@test "pictures that are not sound PNGs, and raw files of the wrong length" {
    printf '\377\330\377\340\0\20JFIF\0' >photo.png
    refuses 'photo.png: it is damaged or cut: libjpeg' graben import --cell-m 1 photo.png
    refuses 'photo.png: a JPEG, not a PNG' graben import --format png --cell-m 1 photo.png
    refuses 'stdin: empty' graben import --cell-m 1 </dev/null
    grid 64 64 1 'h = noise(5, 1)' | graben export --format png16 >good.png
    refuses 'damaged PNG.*cut short' graben import --cell-m 1 <(head -c 3000 good.png)
    spoil good.png 3000
    refuses 'damaged PNG' graben import --cell-m 1 good.png
    refuses 'has 3 bytes.*takes 4' graben import --format f32 --width 1 --height 1 --cell-m 1 <(printf 123)
    refuses 'more than 2 bytes' graben import --format r16 --width 1 --height 1 --cell-m 1 <(printf 123)
}

@test "a missing layer names the pass that makes it" {
    refuses 'stdin has no layer "height" \(it has: a, b\); run graben solve first' \
        graben hillshade < <(grid 1 1 1 'a = 1' 'b = 1')
}

@test "a full disk" {
    good
    for writer in join info "export --format "{f32,r16,png,png16,asc} "info --help"; do
        refuses 'No space left' bash -c "graben $writer good.grid >/dev/full"
    done
    refuses 'cannot write /dev/full: No space left' graben join good.grid --out /dev/full
}

@test "a write that fails midway leaves the old file, or nothing" {
    good
    echo old >kept.grid
    refuses 'cannot write kept.grid: File too large' bash -c 'ulimit -f 6; graben join good.grid --out kept.grid'
    [ "$(<kept.grid)" = old ]
    refuses 'File too large' bash -c 'ulimit -f 6; graben join good.grid --out new.grid'
    nothing_left new.grid
    refuses 'File too large' bash -c 'ulimit -f 6; graben join good.grid >redirected.grid'
    [ ! -s redirected.grid ]
    refuses 'cannot write absent/new.grid: No such file' graben join good.grid --out absent/new.grid
}

@test "a pass may replace its input, and keeps a link and its mode; an export may not" {
    good
    chmod 640 good.grid
    ln -s good.grid link.grid
    graben hillshade link.grid --out link.grid
    [ -L link.grid ]
    [ "$(layers good.grid) $(stat -c %a good.grid)" = "height,shade 640" ]
    refuses 'replace an input' graben export --format f32 good.grid --out link.grid
    refuses 'replace an input' graben export --format f32 --out link.grid <good.grid
}

@test "no tool writes binary to a terminal, or waits on one" {
    good
    for writer in join hillshade "export --format png" "pick height" "calc a=1" "resample --cell-m 5" \
        "crop --window 0,0,1,1" import "diff --grid - good.grid" "diff --picture - good.grid"; do
        run -2 script -qec "graben $writer good.grid" /dev/null </dev/null
        [[ ${#lines[@]} == 1 && $output == *"binary data to a terminal"* ]]
    done
    run -2 script -qec "graben info" /dev/null </dev/null
    [[ $output == *"stdin is a terminal"* ]]
    run -0 script -qec "graben export --format asc good.grid" /dev/null </dev/null
}

@test "faulty flags" {
    refuses 'unknown flag --azimut; the nearest is --azimuth' graben hillshade --azimut 3
    refuses 'nearest is --cell-m' graben resample --cell 3
    refuses 'two dashes: try --tint' graben hillshade -tint
    refuses '--altitude 91 is out of range: it takes 0 to 90' graben hillshade --altitude 91
    for number in nan inf 1,5 0x10 "" 4x; do
        refuses 'takes a number' graben hillshade --altitude "$number"
    done
    refuses 'needs a value' graben hillshade --altitude --tint
    refuses 'takes no value' graben hillshade --tint=1
    refuses 'whole number' graben hillshade --threads 1.5
    refuses 'takes f32\|r16' graben export --format tiff
    refuses 'GRABEN_SIMD must be' env GRABEN_SIMD=fast graben hillshade
    refuses 'unknown tool "hilshade"; the nearest is hillshade' graben hilshade
}

@test "@FILE reads flags as any editor saves them, and later flags win" {
    good
    graben hillshade --azimuth -20 --altitude 30 good.grid >wanted.grid
    cp good.grid 'my grid'
    printf '%s\n' '# the light' '--azimuth -20  # north-west' "--altitude=30 --in 'my grid'" >unix.args
    { printf '\357\273\277' && sed 's/$/\r/' unix.args; } >windows.args
    iconv -t UTF-16 unix.args >powershell.args
    echo @unix.args >nested.args
    for file in unix windows powershell nested; do
        graben hillshade --altitude 80 @$file.args | cmp - wanted.grid
    done
    echo @loop.args >loop.args
    refuses 'nested 8 deep' graben hillshade @loop.args
    refuses 'quote is not closed' graben hillshade @<(echo "--in 'my")
    refuses 'not a text file' graben hillshade @good.grid
    refuses 'absent: No such file' graben hillshade @absent
}
