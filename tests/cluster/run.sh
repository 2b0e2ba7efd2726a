#!/usr/bin/env bash
# Starts munged, slurmctld and two slurmd on loopback, with a configuration of their own. Builds the
# demo's tiles and some seeds through them, holds the bytes to a local build's, and stops them.
# Usage: tests/cluster/run.sh BUILD
set -euo pipefail

# The daemons get a network of their own, which has nothing but loopback.
if [ -z "${GRABEN_OWN_NETWORK:-}" ]; then
    as_user=()
    ((EUID == 0)) || as_user=(--map-current-user --keep-caps)
    GRABEN_OWN_NETWORK=yes exec unshare "${as_user[@]}" --net --uts "$0" "$@"
fi
PATH=$(realpath "$1")/bin:$PATH:/usr/sbin:/sbin
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, getaddrinfo takes IPv4 to be absent
unset MAKEFLAGS MFLAGS MAKELEVEL "${!SLURM_@}"
demo=$(realpath "$(dirname "$0")/../../fixtures/demo")
scratch=$(mktemp -d)
chmod 755 "$scratch" # munged wants its socket within everyone's reach
cd "$scratch"
export SLURM_CONF=$scratch/slurm.conf OMP_WAIT_POLICY=passive
daemons=()

stop() {
    local status=$?
    ((status == 0)) || tail -n 8 "$scratch"/*.log >&2 || true
    ((${#daemons[@]} < 2)) || timeout 10 scancel --user "$(id -un)" || true
    for ((i = ${#daemons[@]} - 1; i >= 0; i--)); do
        kill "${daemons[i]}" 2>/dev/null || true
        wait "${daemons[i]}" || true
    done
    rm -rf "$scratch"
}
trap stop EXIT

fail() {
    echo "not ok - $1" >&2
    exit 1
}

# soon WHAT COMMAND...: waits up to two minutes for the command to succeed.
soon() {
    local deadline=$((SECONDS + 120))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "waited in vain for $1"
        for daemon in "${daemons[@]}"; do
            kill -0 "$daemon" || fail "a daemon has stopped"
        done
        sleep 0.1
    done
}

start() {
    "${@:2}" >"$1.log" 2>&1 </dev/null &
    daemons+=($!)
}

configure() {
    mkdir -m 700 keys state
    (umask 077 && head -c 1024 /dev/urandom >keys/munge.key)
    echo CgroupPlugin=cgroup/v1 >cgroup.conf # none is used, and the other kind calls on systemd
    cat >slurm.conf <<EOF
ClusterName=graben
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool-%n
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd-%n.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=3600
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 Port=6818 CPUs=1 RealMemory=4000
NodeName=two NodeHostname=localhost NodeAddr=127.0.0.1 Port=6819 CPUs=1 RealMemory=4000
PartitionName=all Nodes=one,two Default=YES State=UP
EOF
}

are_idle() { [ "$(sinfo --noheader --format='%D %T' 2>/dev/null)" = "2 idle" ]; }
jobs_named() { squeue --noheader --states="$1" --format='%j %i %N %m' | grep -E "^$2"; }
is_eroding() { jobs_named RUNNING 'tiles/.*/eroded.grid' >eroding; }
on_cluster() { graben make -C "$1" OUT="$2" --quiet -j4 RUN='srun --quiet' "${@:3}" 2>>cluster.log; }

# Everything but state/, which has dates in it.
same_bytes() {
    diff --recursive --brief --exclude=state "$1" "$2" || fail "$2 differs from $1"
}

configure
start munged munged --foreground --key-file=keys/munge.key --socket="$scratch/munge.socket" \
    --pid-file="$scratch/munged.pid" --seed-file="$scratch/keys/seed"
soon munged test -S munge.socket
start slurmctld slurmctld -D
start one slurmd -D -N one
start two slurmd -D -N two
soon "two idle nodes" are_idle
echo "ok - two nodes are up"

graben make -C "$demo" OUT=here --quiet world tiles 2>local.log
on_cluster "$demo" there world tiles
same_bytes here there
for kind in grids/land/ tiles/; do
    [ "$(jobs_named COMPLETED "$kind" | cut -d ' ' -f 3 | sort -u | xargs)" = "one two" ] ||
        fail "the jobs for $kind did not run on both nodes"
done
echo "ok - the demo's landmasses and tiles ran on both nodes, and equal the local build's"

for piece in there/grids/land/*.in.grid; do
    name=${piece#there/} planned=$(graben plan --pieces "$piece")
    [ "$(jobs_named COMPLETED "${name%.in.grid}.grid " | cut -d ' ' -f 4)" = "${planned##*=}M" ] ||
        fail "the job for $name did not ask for the ${planned##*=} MB of its plan"
done
echo "ok - each landmass asked for the memory that plan gives it"

rm -r there/tiles
on_cluster "$demo" there tiles &
build=$!
soon "a tile's job" is_eroding
sleep 0.5
scancel "$(head -n 1 eroding | cut -d ' ' -f 2)"
! wait "$build" || fail "the build succeeded although a job was cancelled"
jobs_named CANCELLED tiles/ >/dev/null || fail "no job was cancelled"
on_cluster "$demo" there tiles
same_bytes here there
echo "ok - a cancelled job fails the build, and the next build equals the local one"

rm -r here there
cp -r "$demo" coarse
jq '.cell_m = 200' "$demo/planet.json" >coarse/planet.json
graben make -C coarse OUT=here --quiet seeds SEEDS="1 2 3" 2>local.log
on_cluster coarse there seeds SEEDS="1 2 3"
same_bytes here there
on_cluster coarse there seeds SEEDS="1 2 3"
(($(jobs_named all seeds/ | wc -l) == 3)) || fail "three seeds were not three jobs"
echo "ok - each seed is one job, once, and equals the local one"
