load ../helpers
load ../worlds

# fitting_cell: prints the size that the last refusal offered.
fitting_cell() { sed 's/.*cell_m of \([0-9.]*\) would fit.*/\1/' .stderr; }

@test "a world too large for memory or disk is refused before any pass, with the finest cell that fits" {
    tiny_world w
    edit w/planet.json '.cell_m = 0.05'
    refuses 'this world would need about [0-9]+ MB of (memory|disk).*a cell_m of' graben make -C w
    for limit in "memory-mb 30" "disk-mb 25"; do
        rm -r w/out
        edit w/planet.json '.cell_m = 5'
        # shellcheck disable=SC2086 # a flag and its value
        refuses "MB of ${limit%-*}, and there are ${limit#* } MB" graben make -C w --$limit
        [ ! -e w/out/grids ]
        cell_m=$(fitting_cell)
        edit w/planet.json ".cell_m = $cell_m - 1"
        # shellcheck disable=SC2086
        refuses "a cell_m of $cell_m would fit" graben make -C w --$limit
    done
    edit w/planet.json ".cell_m = $cell_m"
    graben make -C w --quiet --disk-mb 25
    holds "$(du -sk w/out | cut -f 1) * 1024 < 25e6"
    graben make -C w --memory-mb 1 --disk-mb 1
}

@test "a limit that the system sets counts as one" {
    slow
    tiny_world w
    edit w/planet.json '.cell_m = 2'
    refuses 'MB of memory, and there are 307 MB' bash -c 'ulimit -v 300000 && graben make -C w'
}

@test "tiles and seeds that do not fit are refused before the first is made" {
    small_world w
    edit w/planet.json '.tiles = {size_m: 2000, cell_m: 0.5}'
    refuses 'one tile would need .* memory.*a tiles.cell_m of' graben make -C w --memory-mb 200 tiles
    refuses '3 seeds of this world would need .* disk' graben make -C w --disk-mb 12 seeds SEEDS="1 2 3"
    [ ! -e w/out/world.grid ]
    run -2 graben make -C w --quiet --memory-mb 9000 --disk-mb 3000 tiles
    [[ ${lines[-1]} == *"the "*" tiles would need "*" of disk"*"a tiles.cell_m of "* ]]
    [ -z "$(find w/out/tiles -name '*.grid')" ]
}

@test "admit never lets the running jobs' needs pass the budget, and lets those that fit overlap" {
    # shellcheck disable=SC2016 # the job's shell expands it
    job() { graben admit --need-mb "$1" --budget-mb 100 --lock lock -- sh -c 'echo $0 >>log; sleep 0.1; echo -$0 >>log' "$2"; }
    for need in 30 60 30 45 10 70 30 10; do job $need $need & done
    job 500 100
    wait
    [ "$(wc -l <log)" = 18 ]
    holds "$(awk '{ used += $1; if (used > most) most = used } END { print most }' log) == 100"
    timeout 20 graben admit --need-mb 50 --budget-mb 100 --lock lock -- \
        graben admit --need-mb 50 --budget-mb 100 --lock lock -- true
    # shellcheck disable=SC2016
    run -137 graben admit --need-mb 100 --budget-mb 100 --lock lock -- sh -c 'kill -9 $$'
    run -7 timeout 20 graben admit --need-mb 100 --budget-mb 100 --lock lock -- sh -c 'exit 7'
}

@test "tiles run one at a time when the budget holds only one" {
    small_world w
    graben make -C w --quiet
    tile_mb=$(graben make -C w --quiet state/manifest.mk && graben make -C w -n tiles | sed -n 's/.*--need-mb \([0-9]*\).*/\1/p' | sort -u)
    # Every shell that a tile's job starts reads this first.
    cat >watch <<EOF
case \$BASH_EXECUTION_STRING in *' --makes='*) ;; *'"\$GRABEN" '*' --out tiles/'*.grid)
    mkdir $PWD/running || echo >>$PWD/overlaps
    sleep 0.1
    rmdir $PWD/running 2>/dev/null && echo >>$PWD/ended ;;
esac
EOF
    BASH_ENV=$PWD/watch graben make -C w --quiet -j8 --memory-mb $((tile_mb * 2 - 1)) tiles
    [ ! -e overlaps ]
    [ "$(wc -l <ended)" = 4 ]
}

@test "RUN is told each job's name and memory, and plan's forecasts hold what a bake takes" {
    slow
    tiny_world w
    edit w/planet.json '.cell_m = 14 | .tiles = {size_m: 1000, window_m: [4000, 2000, 1000, 1000]} | .pipeline.erode.rounds = 2'
    cat >measure <<'EOF'
#!/usr/bin/python3
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[2:]).pid, 0)
with open("../../log", "a") as log:
    print(os.environ["SLURM_JOB_NAME"], os.environ["SLURM_MEM_PER_NODE"], sys.argv[1], usage.ru_maxrss * 1024e-6, file=log)
sys.exit(status != 0)
EOF
    chmod +x measure
    graben make -C w --quiet --threads 2 RUN="$PWD/measure \$(JOB_MB)" world tiles
    awk '$2 != $3 || $4 > $2 { print; wrong = 1 } END { exit wrong }' log
    piece=$(grep -m 1 -o '^grids/land/land[^.]*' log)
    [ "$(cd w/out && graben plan --pieces "$piece.in.grid")" = "$piece.in.grid=$(grep "^$piece.grid" log | cut -d ' ' -f 2)" ]
    most_mb=$(awk '!/^tiles/ && $4 > most { most = $4 } END { print most }' log)
    disk_mb=$(du -sk --exclude=tiles w/out | awk '{ print $1 * 1024e-6 }')
    jq -e ".memory_mb / $most_mb | . >= 1 and . < 2" w/out/plan.json
    jq -e ".disk_mb / $disk_mb | . >= 1 and . < 2" w/out/plan.json
}

@test "a bake keeps every core when OpenMP is told to bind its threads" {
    [ "$(nproc)" -gt 1 ] || skip "there is only one core"
    tiny_world w
    printf '#!/bin/sh\nenv -u OMP_NUM_THREADS nproc >>"%s"\nexec "$@"\n' "$PWD/cores" >count
    chmod +x count
    OMP_PROC_BIND=true graben make -C w --quiet RUN="$PWD/count" grids/classify.grid
    OMP_PLACES=threads graben make -C w --quiet RUN="$PWD/count" grids/uplift.grid
    [ "$(sort -u cores)" = "$(env -u OMP_NUM_THREADS nproc)" ]
}
