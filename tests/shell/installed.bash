# What the tests of an installation share.

# as_user COMMAND...: runs it with a bare environment, and as nobody where we are root.
as_user() {
    local drop=()
    (($(id -u))) || drop=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
    "${drop[@]}" env -i PATH="$INSTALLED/bin:/usr/bin:/bin" OMP_WAIT_POLICY=passive "$@"
}

# public_folder: makes a folder that such a user can reach, with a folder `home` to write in.
public_folder() {
    local folder
    folder=$(mktemp -d)
    chmod 755 "$folder"
    mkdir -m 777 "$folder/home"
    echo "$folder"
}

# make_small_world: as that user, and from INSTALLED alone, makes w/out with one tile of the demo.
make_small_world() {
    as_user graben init w
    jq '.width_km = 16 | .cell_m = 90 | del(.marks, .views)
        | .tiles = {size_m: 512, cell_m: 4, window_m: [4096, 5632, 512, 512]}' w/planet.json |
        as_user sh -c 'cat > small.json && mv small.json w/planet.json'
    as_user graben make -C w --quiet world tiles
}

# compile_with PACKAGE COMPILER [ARGUMENT...]: compiles against the installation, as pkg-config says.
compile_with() {
    local flags
    # shellcheck disable=SC2162 # pkg-config puts a backslash before each space in a name
    read -a flags < <(PKG_CONFIG_PATH=$INSTALLED/lib/pkgconfig pkg-config --cflags --libs "$1")
    "${@:2}" -Wall -Wextra -Werror "${flags[@]}"
}

compile_sample() { compile_with graben "$@" "$INSTALLED/share/doc/graben/ground-at.c"; }

# sample_agrees PROGRAM EAST NORTH CELL_M: it reads what graben sample does, at that spacing.
sample_agrees() {
    local said height_m
    said=$(as_user "$1" w/out "$2" "$3")
    height_m=$(as_user graben sample w/out --at "$2,$3" --json | jq '.. | .height_m? // empty')
    echo "$said; graben sample has $height_m"
    [[ $said == *" m high, sampled every $4 m, on "[a-z]* ]]
    holds "abs(${said%% *} - $height_m) < 0.002"
}
