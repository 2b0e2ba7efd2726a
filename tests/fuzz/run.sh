#!/bin/sh
# Fuzzes each parser in turn. The corpus in BUILD/corpus grows from one run to the next.
# Usage: run.sh BUILD SECONDS PARSER...
set -eu

build=$(cd "$1" && pwd) seconds=$2 inputs=$PWD/tests/fuzz/inputs status=0
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
for parser; do
    [ -d "$inputs/$parser" ] || { echo "there is no parser $parser; see tests/fuzz/inputs" >&2 && exit 2; }
    log=$build/$parser.log
    mkdir -p "$build/corpus/$parser" "$build/found"
    leaks=1
    [ "$parser" != flags ] || leaks=0 # a refusal of flags frees nothing, and searching is slow
    if GRABEN_FUZZ=$parser OMP_NUM_THREADS=1 ASAN_OPTIONS=allocator_may_return_null=1 \
        UBSAN_OPTIONS=print_stacktrace=1 "$build/tests/fuzzer" -max_total_time="$seconds" -timeout=10 \
        -max_len=2048 -detect_leaks=$leaks \
        -artifact_prefix="$build/found/$parser-" "$build/corpus/$parser" "$inputs/$parser" \
        >"$log" 2>&1; then
        awk -v parser="$parser" '$2 == "DONE" { print "ok   " parser ": " substr($1, 2) " inputs, " $4 " edges" }' "$log"
    else
        echo "FAIL $parser: $log has the rest"
        grep -aE 'ERROR|runtime error|does not hold|^ +#[0-9]+ .*(lib|tests)/[a-z]+/[a-z_]+[.][ch]:|written to' "$log" | head -n 12
        status=1
    fi
done
exit $status
