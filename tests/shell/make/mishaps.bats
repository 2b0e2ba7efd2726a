# Whatever befalls a build, it ends in a clear error or the right world, and the next run equals a
# clean one.
load ../helpers
load ../worlds

# The worlds a and b differ in their painting, legend and planet.json. Each is published.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    small_world a
    cp -r a b
    paint 0xc9b26b >b/painting.png
    edit b/legend.json '.classes[2].uplift_mm_yr = 2'
    edit b/planet.json '.palette.land_top_m = 400'
    for world in a b; do
        graben make -C $world --quiet publish
        hashes $world/out >$world.hashes
    done
}

built() { cp -a "$BATS_FILE_TMPDIR/a" w; }

# become a|b: w gets that world's inputs. With jq's answers too, a build's time goes on writing
# files, where a mishap can do harm.
become() {
    cp "$BATS_FILE_TMPDIR/$1"/*.{json,png} w
    local memo
    for memo in {planet,legend}.memo; do
        [ ! -f "w/out/state/$memo" ] || cp "$BATS_FILE_TMPDIR/$1/out/state/$memo" w/out/state
    done
}

is_world() { [ "$(hashes "${2:-w/out}")" = "$(<"$BATS_FILE_TMPDIR/$1.hashes")" ]; }

# recovers a|b: a run gives that world, and leaves no litter.
recovers() {
    graben make -C w --quiet publish 2>said || { cat said && false; }
    is_world "$1"
    [ -z "$(find w/out -name '.graben-tmp-*' -o -name .graben-next)" ]
}

@test "a build that is killed at seeded moments leaves the last release whole, and recovers" {
    slow
    built
    become b
    started=${EPOCHREALTIME//[.,]/}
    recovers b
    span_ms=$(((${EPOCHREALTIME//[.,]/} - started) / 1000))
    RANDOM=7 now=b other=a
    for ((kills = 0; kills < ${GRABEN_TEST_KILLS:-20}; )); do
        become "$other"
        ((kills % 10 != 9)) || rm -r w/out/{state,grids}
        ms=$((1 + span_ms * RANDOM / 32768)) status=0
        # timeout starts a process group, and kills all of it.
        timeout -s KILL "${ms}e-3" graben make -C w --quiet publish 2>/dev/null || status=$?
        echo "kill $kills, after $ms ms of $span_ms: exit $status"
        ((status == 137 && ++kills)) || { ((status == 0)) && span_ms=$ms; }
        is_world a || is_world b
        # Every other time, the author undoes the edit first.
        if ((kills % 2)); then
            become "$now"
        else
            read -r now other <<<"$other $now"
        fi
        recovers "$now"
    done
}

@test "a signal to graben make alone stops its jobs and frees the lock" {
    built
    become b
    printf '#!/bin/sh\necho $$ >%q/job; exec sleep 60\n' "$PWD" >stall
    chmod +x stall
    graben make -C w --quiet RUN="$PWD/stall" 2>/dev/null 3>&- &
    until [ -s job ]; do sleep 0.02; done
    kill $!
    wait $! || status=$?
    ((status == 143))
    run ! kill -0 "$(<job)"
    graben make -C w --no-wait why
    recovers b
}

@test "a file that cannot grow stops the build with the cause, and the release stays" {
    built
    become b
    for kilobytes in 1 40 200; do
        run -2 bash -c "ulimit -f $kilobytes && graben make -C w --quiet publish 2>&1 | cat; exit \${PIPESTATUS[0]}"
        [[ $output == *"cannot write "*": File too large"* ]]
        is_world a
    done
    recovers b
}

# Runs where disk/ is a file system of its own. It leaves less and less free until a build fails
# for each of several amounts, and builds again with the space back.
fill_disk() {
    mount -t tmpfs -o size=24m tmpfs disk
    cp -a w/out disk
    for free_kb in 0 8 100 300 420 520; do
        head -c $(($(df --output=avail -B 1 disk | tail -n 1) - 1024 * free_kb)) /dev/zero >disk/filler
        graben make -C w --quiet OUT=disk/out --disk-mb 1000 publish 2>"said-$free_kb" || echo "$free_kb" >>failed
        hashes disk/out >"hashes-$free_kb"
        if ((free_kb == 300)); then
            graben make -C w OUT=disk/out publish 2>refusal || true
            echo $(($(df --output=avail -B 1 disk | tail -n 1) + $(du -s -B 1 disk/out/grids | cut -f 1))) >room
        fi
        rm disk/filler
    done
    graben make -C w --quiet OUT=disk/out publish
    hashes disk/out >last
}

@test "a full disk stops the build with the cause, and the release stays" {
    built
    become b
    mkdir disk
    unshare --map-root-user --mount mount -t tmpfs tmpfs disk || skip "this user cannot have a file system of its own"
    export -f fill_disk hashes
    unshare --map-root-user --mount bash -e -c fill_disk
    (($(wc -l <failed) >= 4))
    while read -r free_kb; do
        cat "said-$free_kb"
        grep -Eq 'No space left on device|disk is full' "said-$free_kb"
        cmp "hashes-$free_kb" "$BATS_FILE_TMPDIR/a.hashes"
    done <failed
    grep -q "MB of disk, and there are $(($(<room) / 1000000)) MB" refusal
    cmp last "$BATS_FILE_TMPDIR/b.hashes"
}

starving() {
    slow
    cc -shared -fPIC -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -o starve.so "$ROOT/tests/shell/starve.c"
    export STARVE_LIBRARY=$PWD/starve.so STARVE_LOG=$PWD/log STARVE_TRIES=${STARVE_TRIES:-5}
}

@test "every job that is refused an allocation says so, or gives the right bytes" {
    starving
    mkdir w
    become a
    graben make -C w --quiet publish RUN="$ROOT/tests/shell/starve.sh"
    run -1 grep WRONG log
    (($(grep -c refused log) >= 40))
    is_world a
}

@test "make and publish, refused an allocation, say so or give the right world" {
    starving
    built
    RANDOM=3
    for STARVE_PROGRAM in graben-make graben-publish; do
        export STARVE_PROGRAM
        most=
        for ((try = 0; try <= STARVE_TRIES; try++)); do
            rm -rf counts w/out/{current,published,state/*.memo}
            STARVE_AT=${most:+$((1 + RANDOM % most))} STARVE_COUNTS=$PWD/counts LD_PRELOAD=$STARVE_LIBRARY \
                run graben make -C w --quiet publish
            most=${most:-$(sort -n counts | tail -n 1)}
            ((status == 0)) || [[ $status == 2 && $output == *memory* ]]
            ((status)) || is_world a
        done
    done
    recovers a
}

@test "a grid that is cut, emptied, overwritten or removed is made again" {
    built
    truncate -s 5000 w/out/grids/uplift.grid
    : >w/out/grids/coast.grid
    spoil w/out/world.grid 9000
    spoil w/out/tiles/x4_y2/tile.grid 9000
    pieces=(w/out/grids/land/*.in.grid)
    rm "${pieces[0]}" "${pieces[0]%.in.grid}.grid" w/out/grids/solve.grid
    recovers a
    (($(grep -c 'is removed, to be made again' said) == 4))
    graben verify --quiet w/out/world.grid w/out/grids/*.grid w/out/tiles/*/*.grid
}

@test "damage that leaves no date is found by the pass that reads it, and mended in the same run" {
    built
    pieces=(w/out/grids/land/land-*[0-9].grid)
    for file in w/out/grids/{classify.grid,rivers.table} "${pieces[0]}" w/out/tiles/x4_y2/eroded.grid; do
        touch -r "$file" date
        if [[ $file == *.table ]]; then truncate -s 40 "$file"; else spoil "$file" 8200; fi
        touch -r date "$file"
    done
    touch w/out/state/settled
    rm w/out/grids/solve.grid w/out/tiles/*/tile.grid w/out/stats.json
    recovers a
    grep -q 'grids/classify.grid is removed' said
    grep -q "${pieces[0]#w/out/} is removed" said
    grep -q 'eroded.grid is removed' said
}

@test "spoiled records in state/ and files dated in the future do no harm" {
    built
    become b
    for file in planet.memo products.memo solve.args choices.mk rules.mk; do
        truncate -s -9 "w/out/state/$file"
    done
    touch -d 2100-01-01 w/out/{world.grid,preview.png,state/hillshade.args,tiles/x4_y2/tile.grid}
    recovers b
}

@test "a user's own files among the products are kept" {
    built
    echo 'my notes' | tee w/out/tiles/notes.grid w/out/grids/notes.grid >w/out/tiles/later.txt
    touch -d 2100-01-01 w/out/tiles/later.txt
    graben make -C w --quiet world tiles
    [ "$(cat w/out/tiles/notes.grid w/out/grids/notes.grid w/out/tiles/later.txt | uniq -c | xargs)" = '3 my notes' ]
}

@test "inputs edited during a build are left for the next one" {
    built
    rm -r w/out/grids
    printf '#!/bin/sh\ncp %q/b/*.json %q/b/*.png %q/w && exec "$@"\n' "$BATS_FILE_TMPDIR"{,} "$PWD" >meddle
    chmod +x meddle
    graben make -C w --quiet publish RUN="$PWD/meddle"
    cmp w/legend.json "$BATS_FILE_TMPDIR/b/legend.json"
    is_world a
    recovers b
}

@test "a painting that is caught half saved is refused, and the release stays" {
    built
    head -c 300 "$BATS_FILE_TMPDIR/b/painting.png" >w/painting.png
    run -2 graben make -C w --quiet publish
    [[ $output == *painting.png* ]]
    is_world a
    become b
    recovers b
}

@test "a second build waits for the first, and then builds the inputs as they are by then" {
    built
    rm -r w/out/grids
    printf '#!/bin/sh\n: >%q/begun; until [ -e %q/go ]; do sleep 0.02; done; exec "$@"\n' "$PWD"{,} >gate
    chmod +x gate
    graben make -C w --quiet publish RUN="$PWD/gate" 3>&- &
    first=$!
    until [ -e begun ]; do sleep 0.02; done
    refuses 'another build is running' graben make -C w --no-wait || failed=yes
    graben make -C w publish >/dev/null 2>second 3>&- &
    until grep -qs waiting second; do sleep 0.02; done
    become b
    touch go
    wait $first
    wait $!
    [ -z "${failed:-}" ]
    is_world b
}

@test "three builds started at once in a new folder make each file once" {
    mkdir w
    become a
    for i in 1 2 3; do
        graben make -C w publish >/dev/null 2>said-$i 3>&- &
        builds+=($!)
    done
    for build in "${builds[@]}"; do wait "$build"; done
    is_world a
    [ -z "$(grep -h making said-* | sort | uniq -d)" ]
    [ "$(ls w/out/published)" = 0001 ]
}
