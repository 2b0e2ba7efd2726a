# The test harness itself: a check that cannot fail would hide every other fault.
load ../helpers

# A copy of the runner in a project of its own, with one passing test.
small_project() {
    mkdir -p tests/shell tests/unit build/tests/unit
    cp "$ROOT/tests/run" tests/
    printf '@%s "passes" { true; }\n' test >tests/shell/good.bats
}

# unit NAME BODY: a cmocka program whose second of three tests has that body.
unit() {
    cat >"tests/unit/$1.c" <<END
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <cmocka.h>
static void good(void **state) {}
static void tried(void **state) { $2; }
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(good), cmocka_unit_test(tried), cmocka_unit_test(good)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
END
    cc "tests/unit/$1.c" -lcmocka -o "build/tests/unit/$1"
}

# ends_with STATUS LINE: of the runner, which must not inherit this run's bats.
ends_with() {
    run env -i PATH="${PATH//$BATS_LIBEXEC:/}" GRABEN_TEST_LIMIT_S="${limit_s:-60}" tests/run build
    [ "$status" -eq "$1" ]
    [ "${lines[-1]}" = "$2" ]
}

@test "the runner counts passes, skips and a failing shell test" {
    small_project
    ends_with 0 "1 passed, 0 failed"
    printf '@%s\n' 'test "skips" { skip; }' 'test "fails" { false; }' >tests/shell/bad.bats
    ends_with 1 "1 passed, 1 failed"
}

@test "the runner counts a shell test file that does not parse" {
    small_project
    printf '@%s "broken" { if; }\n' test >tests/shell/bad.bats
    ends_with 1 "1 passed, 1 failed"
}

@test "the runner counts unit tests that fail, crash, abort, exit early or were never built" {
    small_project
    unit fails 'assert_true(0)'
    unit crashes '*(volatile int *)0 = 1'
    unit aborts 'abort()'
    unit exits 'exit(0)'
    touch tests/unit/unbuilt.c
    run env -i PATH="${PATH//$BATS_LIBEXEC:/}" tests/run build
    [ "$status" -eq 1 ]
    [[ ${lines[-1]} == *" passed, 5 failed" ]]
}

@test "the runner tells of a unit test that skips, and does not fail it" {
    small_project
    unit skips 'skip()'
    ends_with 0 "3 passed, 0 failed"
    [[ $output == *"# SKIP tried"* && ${lines[-2]} == "1 skipped" ]]
}

@test "the runner stops a test that hangs" {
    mkdir -p tests/unit build/tests/unit
    cp "$ROOT/tests/run" tests/
    unit hangs 'for (;;)'
    limit_s=0.3 ends_with 1 "1 passed, 1 failed"
}

@test "holds takes comparisons of numbers" {
    holds "1 < 2"
    holds "abs(-1.5e-3 - -2) <= sqrt(4) && !(3 == 4) || 0 > 1"
    holds "(5-3) * 2^2 == 8 && atan2(1, 1) > .78 && (1 ? 2 : 3) == 2"
    holds "1 +
        1 == 2"
}

@test "holds fails on what is false, and on a figure that is missing or not a number" {
    for condition in "2 < 1" "" " < 1" "1 > " "null < 1" "nan < 1" "-nan != 1" "inf > 1" "5" \
        "abs( - 0.1) < 1" "abs() < 1" "1 +  - 1 == 0" "3 4 > 1" '"a" > 1' "1e < 2" "true < 1"; do
        run ! holds "$condition"
    done
}

@test "refuses wants exit 2, no output and one matching line" {
    refuses cause sh -c 'echo cause >&2; exit 2'
    run ! refuses cause sh -c 'echo cause >&2; exit 1'
    run ! refuses cause sh -c 'echo other >&2; exit 2'
    run ! refuses cause sh -c 'echo cause >&2; echo more >&2; exit 2'
    run ! refuses cause sh -c 'echo cause >&2; echo output; exit 2'
}
