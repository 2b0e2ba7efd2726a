load ../helpers
load ../installed

# This installs the build that is under test. make test-install starts from the source.
install_make() {
    local build=${GRABEN_BUILD:-$ROOT/build}
    make -s -C "$ROOT" BUILD="${build#"$ROOT"/}" -o all -o core "$@"
}

# One installation serves, which is staged under DESTDIR and then moved.
setup_file() {
    [ -z "${GRABEN_SANITIZE:-}" ] || return 0
    PUBLIC=$(public_folder)
    export PUBLIC INSTALLED="$PUBLIC/moved here"
    (umask 077 && install_make install DESTDIR="$PUBLIC/it's \$taged" PREFIX=/opt/graben)
    mv "$PUBLIC/it's \$taged/opt/graben" "$INSTALLED"
    cd "$PUBLIC/home" && make_small_world
}

teardown_file() {
    rm -rf "${PUBLIC:-}"
}

# offers WORD...: prints what bash would offer for the last word.
offers() {
    # shellcheck disable=SC2016 # the inner shell expands them
    as_user bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _graben; echo "${COMPREPLY[*]}"' \
        "$INSTALLED/share/bash-completion/completions/graben" "$@"
}

@test "an installation that has been moved makes a world for an ordinary user" {
    slow
    cd "$PUBLIC/home"
    graben verify w/out/world.grid
    graben verify w/out/tiles/x8_y11/tile.grid
    [ "$(stat -c %u w/out/world.grid)" != 0 ]
    [ -z "$(find "$PUBLIC/it's \$taged" -type f)" ]
    [ -z "$(find "$INSTALLED" ! -perm -004)" ]
    run ! grep -rIlF -e /opt/graben -e "$ROOT/" "$INSTALLED/lib" "$INSTALLED/share/graben"
}

@test "every tool, page and pipeline is installed" {
    slow
    cd "$ROOT"
    [ "$(basename -s .c tools/*.c | sort)" = "$(basename -a "$INSTALLED"/bin/* | sort)" ]
    [ "$(basename -a man/*.[1-9] | sort)" = "$(basename -a "$INSTALLED"/share/man/man?/* | sort)" ]
    for file in pipelines/*; do
        if [[ $file == *.jq ]]; then awk -v lean=1 -f tools/link-jq.awk "$file"; else cat "$file"; fi |
            cmp - "$INSTALLED/share/graben/${file#*/}"
    done
    diff -r -x options.json -x help.json -x schemas.json tools/studio/web "$INSTALLED/share/graben/studio"
    jq -e 'length > 0' "$INSTALLED"/share/graben/studio/{options,help,schemas}.json
}

@test "a program built by pkg-config samples a tile, and the coarse ground beside it" {
    slow
    cd "$PUBLIC/home"
    compile_sample cc -std=c11 -o ground-at
    sample_agrees ./ground-at 4300.5 5900.25 4
    sample_agrees ./ground-at 5000 5000 90
    refuses 'no world.grid' ./ground-at . 1 1
}

@test "every header that the manual names compiles by itself from the installation" {
    slow
    sed -n 's/^\.In \([a-z/]*\.h\).*/\1/p' "$ROOT"/man/*.[157] | sort -u >headers
    (($(wc -l <headers) >= 5))
    while read -r header; do
        echo "#include <graben/${header#graben/}>" >one.c
        compile_with graben cc -std=c11 -fopenmp -fsyntax-only one.c
    done <headers
}

@test "a game walks a body through a volume with the installed library" {
    slow
    grid 8 8 2 'height = 10' | graben volume >volume.grid
    cat >body.c <<'END'
#include <graben/volume/body.h>
int main(void) {
    Mosaic *ground;
    Probe probe = {0};
    if (mosaic_open("volume.grid", &ground).failed || underground_open(ground, &probe.underground).failed)
        return 1;
    const Walker body = {.step_m = 0.5, .head_m = 2};
    const Stance start = body_stand(&probe, &body, 3, 3, 11), end = body_move(&probe, &body, start, 13, 9);
    printf("%g %g %s\n", end.east_m, end.floor_m, footing_name(end.footing));
}
END
    compile_with graben cc body.c -o body
    [ "$(./body)" = "13 10 firm" ]
}

@test "the manual's pass builds against the installation, and runs in a pipe" {
    slow
    sed -n '/^\/\* terrace:/,/^\.Ed/p' "$ROOT/man/graben-passes.7" | sed '$d' >terrace.c
    compile_with graben-pass cc terrace.c -o graben-terrace
    grid 4 4 10 'height = 25 * column' | ./graben-terrace --step-m 100 >terraced.grid
    holds "$(measure max terraced.grid height) == 82.5"
}

@test "all of libgraben goes into a plug-in, and lacks nothing" {
    slow
    cc -shared -Wl,--no-undefined -Wl,--whole-archive "$INSTALLED/lib/libgraben.a" \
        -Wl,--no-whole-archive -lz -lm -fopenmp -o plugin.so
}

@test "bash completes tools, and flags and choices from the option tables" {
    slow
    [ "$(offers graben hills)" = hillshade ]
    [ "$(offers graben mfd --exp)" = --exponent ]
    [ "$(offers graben solve --method '')" = 'steady transient' ]
    [ "$(offers graben solve --method = t)" = transient ]
    [ "$(offers graben make -C w unr)" = unreal ]
    [ -z "$(offers graben solve --out '')$(offers graben make -C w)$(offers graben nothing --)" ]
}

@test "installing again drops what is obsolete, and uninstall leaves only what is not ours" {
    slow
    mkdir -p p/bin p/share/graben
    touch p/bin/other p/bin/graben-obsolete
    echo bin/graben-obsolete >p/share/graben/installed.txt
    install_make install-core PREFIX="$PWD/p"
    [ "$(p/bin/graben --version)" = "$(graben --version)" ]
    [ "$(find p/bin -name other -o -name graben-obsolete -o -name graben-gltf)" = p/bin/other ]
    install_make uninstall PREFIX="$PWD/p"
    [ "$(find p -type f)" = p/bin/other ]
    run -2 install_make uninstall PREFIX="$PWD/p"
    [[ $output == *"not installed in"* ]]
    run -2 install_make install PREFIX="$PWD/p/bin/other"
    [[ $output == *"cannot write to"*"PREFIX="* ]]
}

@test "the build fails if the library takes a transcendental from libm" {
    slow
    mkdir -p obj/lib
    echo 'double exp(double); double grow(double x) { return exp(x); }' | cc -c -x c - -o obj/lib/grow.o
    run -1 "$ROOT/tools/check-symbols.sh" ./obj/lib/grow.o
    [[ $output == "lib/grow.c calls exp;"* ]]
}

@test "the build fails on a symbol that two files define" {
    slow
    for name in one two; do
        echo "static int own; int $name(void) { return own++; } int twice(void) { return 0; }" |
            cc -c -x c - -o $name.o
    done
    "$ROOT/tools/check-symbols.sh" one.o
    run -1 "$ROOT/tools/check-symbols.sh" one.o two.o
    [ "$output" = "one.c and two.c both define twice; rename one, or make it static" ]
}
