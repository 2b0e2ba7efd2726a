# How many threads a tool takes when it is not told.
load ../helpers
load ../worlds

# teams FILE TEXT COMMAND...: prints how many threads joined a team, under a control group whose FILE
# holds TEXT.
teams() {
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare --map-root-user --mount bash -e -c 'mount -t tmpfs tmpfs /sys/fs/cgroup
        mkdir /sys/fs/cgroup/cpu
        echo 100000 >/sys/fs/cgroup/cpu/cpu.cfs_period_us
        echo "$2" >"/sys/fs/cgroup/$1"
        env -u OMP_NUM_THREADS OMP_DISPLAY_AFFINITY=true OMP_AFFINITY_FORMAT=joined "${@:3}"' - "$@" >said 2>&1
    grep -c '^joined' said || true
}

@test "threads follow the control group's quota, unless a flag says otherwise" {
    (($(env -u OMP_NUM_THREADS nproc) > 1)) || skip "there is one core"
    unshare --map-root-user --mount mount -t tmpfs tmpfs /sys/fs/cgroup || skip "this user cannot mock a control group"
    tiny_world w
    edit w/planet.json '.cell_m /= 4'
    file=cpu.max one='100000 100000' two='150000 100000' none='max 100000'
    if grep -Eq '^[0-9]+:([^:]*,)?cpu[,:]' /proc/self/cgroup; then
        file=cpu/cpu.cfs_quota_us one=100000 two=150000 none=-1
    fi
    [ "$(teams "$file" "$one" graben make -C w)" = 0 ]
    # A loop this long keeps its threads however busy the machine is.
    grid 2048 2048 10 'height = x' >large.grid
    shade=(graben hillshade large.grid --out shade.png)
    [ "$(teams "$file" "$one" "${shade[@]}")" = 0 ]
    [ "$(teams "$file" "$two" "${shade[@]}")" = 2 ]
    (($(teams "$file" "$none" "${shade[@]}") >= 2))
    [ "$(teams "$file" "$one" "${shade[@]}" --threads 2)" = 2 ]
    if grep -q '^0::' /proc/self/cgroup; then
        [ "$(teams cpu.max '100000 100000' "${shade[@]}")" = 0 ]
    fi
}
