# shellcheck disable=SC2030,SC2031 # some tests have an installation of their own
load ../shell/helpers
load ../shell/installed

setup_file() {
    PUBLIC=$(public_folder)
    export PUBLIC INSTALLED="$PUBLIC/from the tarball"
    cd "$BATS_FILE_TMPDIR" || return
    tar -xzf "$(make -s -C "$ROOT" dist BUILD="$PWD")"
    make -s -C graben-*/ install PREFIX="$INSTALLED"
    make -s -C graben-*/ deb
    mv graben-*/build/*.deb graben.deb
    rm -r graben-*/
    cd "$PUBLIC/home" && make_small_world
}

teardown_file() {
    rm -rf "${PUBLIC:-}"
}

# works_alone: INSTALLED makes a sound world for an ordinary user, and exports it.
works_alone() {
    mkdir -m 777 "$PUBLIC/$BATS_TEST_NUMBER"
    cd "$PUBLIC/$BATS_TEST_NUMBER" && make_small_world
    as_user graben make -C w --quiet unreal
    as_user graben check w/out/unreal --source w/out
    as_user man -w graben-install | grep -F "$INSTALLED"
}

@test "from the tarball, with the source gone, an ordinary user makes a world and every export" {
    works_alone
    as_user graben make -C w --quiet gltf gis web
    cmp w/out/world.grid "$PUBLIC/home/w/out/world.grid"
}

@test "and so from a clone, with only what make world needs" {
    git clone -q "file://$ROOT" clone
    INSTALLED=$PUBLIC/from-the-clone
    make -s -C clone install-core PREFIX="$INSTALLED"
    rm -rf clone
    works_alone
}

@test "and so from the Debian package, which apt would accept" {
    package=$BATS_FILE_TMPDIR/graben.deb
    apt-get install --simulate "$package" | grep '^Inst graben '
    [[ $(dpkg-deb --field "$package" Depends) == *libgomp1*libpng*jq*make* ]]
    [ "$(dpkg-deb --contents "$package" | cut -d ' ' -f 2 | sort -u)" = root/root ]
    dpkg-deb --raw-extract "$package" "$PUBLIC/package"
    (cd "$PUBLIC/package" && md5sum --quiet --check DEBIAN/md5sums)
    INSTALLED=$PUBLIC/package/usr
    works_alone
    compile_sample cc -o ground-at
    sample_agrees ./ground-at 4300.5 5900.25 4
}

@test "the same commit gives the same tarball" {
    git clone -q "file://$ROOT" clone
    one=$(make -s -C clone dist BUILD="$PWD/one")
    touch clone/Makefile && sleep 1
    cmp "$one" "$(make -s -C clone dist BUILD="$PWD/two")"
}

@test "the sample is C++ too, beside an engine's own OK, and reads a world in a German locale" {
    cd "$PUBLIC/home"
    echo 'enum Error { OK };' >engine.h
    compile_sample c++ -std=c++20 -Wno-missing-field-initializers -include engine.h -x c++ -o ground-at
    sample_agrees ./ground-at 4300.5 5900.25 4
    localedef -i de_DE -f UTF-8 "$PWD/de"
    grep -aEm 1 '^cell_m [0-9.]{17}' w/out/world.grid # too long for the parser's short cut
    [ "$(LOCPATH=$PWD LC_ALL=de ./ground-at w/out 5000.5 5000)" = "$(./ground-at w/out 5000.5 5000 | tr . ,)" ]
}

@test "fish completes tools, flags and choices" {
    offers() {
        # shellcheck disable=SC2016 # fish expands them
        HOME=$PWD PATH=$INSTALLED/bin:$PATH fish --no-config -c 'source $argv[1]; complete -C $argv[2]' \
            "$INSTALLED/share/fish/vendor_completions.d/graben.fish" "$1" | cut -f 1 | xargs
    }
    [ "$(offers 'graben hills')" = hillshade ]
    [ "$(offers 'graben mfd --exp')" = --exponent ]
    [ "$(offers 'graben solve --method tr')" = transient ]
    [ "$(offers 'graben make unr')" = unreal ]
}

@test "zsh completes tools, flags and choices" {
    PATH=$INSTALLED/bin:$PATH HOME=$PWD timeout 60 zsh -f "$BATS_TEST_DIRNAME/press-tab.zsh" \
        "$INSTALLED/share/zsh/site-functions" 'graben hills' 'graben mfd --exp' \
        'graben solve --method tr' 'graben make unr'
    diff - lines <<'END'
graben hillshade
graben mfd --exponent=
graben solve --method transient
graben make unreal
END
}
