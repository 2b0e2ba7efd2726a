#!/usr/bin/env bash
# A RUN prefix. It runs a job, then runs it $STARVE_TRIES more times with one seeded allocation
# refused, and notes in $STARVE_LOG how each ended: refused, survived or WRONG.
export STARVE_PROGRAM=graben- STARVE_COUNTS=$STARVE_LOG.$$ OMP_NUM_THREADS=1
target=$SLURM_JOB_NAME said=$STARVE_LOG.$$.said
case $target in
*.exported) target=$(basename "$target" .exported)/files.txt ;;
state/pieces.mk) target='grids/land/*.in.grid state/pieces.mk' ;;
state/manifest.mk) target='tiles/*/*.witness state/manifest.mk' ;;
esac
# shellcheck disable=SC2086 # the target may be a pattern
results() { cat $target ./*.geojson grids/*.table grids/*.works 2>/dev/null | cksum; }

LD_PRELOAD=$STARVE_LIBRARY "$@" || exit
most=$(sort -n "$STARVE_COUNTS" | tail -n 1) right=$(results)
RANDOM=$((${STARVE_SEED:-0} + ${#target}))
for ((try = 1; try <= STARVE_TRIES && try <= most; try++)); do
    at=$((most <= STARVE_TRIES ? try : 1 + RANDOM % most))
    STARVE_AT=$at LD_PRELOAD=$STARVE_LIBRARY "$@" 2>"$said"
    status=$?
    if [ "$(results)" != "$right" ] || ((status > 2)) || { ((status)) && ! grep -qi memory "$said"; }; then
        echo "WRONG $target: allocation $at of $most, exit $status: $(head -n 1 "$said")"
        "$@" 2>/dev/null
    elif ((status)); then
        echo refused
    else
        echo survived
    fi
done >>"$STARVE_LOG"
rm -f "$STARVE_COUNTS" "$said"
# A refused run may have left the job unfinished.
exec "$@"
