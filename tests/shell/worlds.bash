# A tiny world for the tests of the DAG.

# paint EAST_ISLAND_COLOUR: prints a planet with a continent and a lake, an island, and one across
# the seam.
paint() {
    painting 160 80 '_main = hypot(column - 60, row - 40) + 2 * noise(20, 1)' \
        "hypot(column - 70, row - 48) < 5 ? 0x6fc3df : _main < 12 ? 0x8a6a48 : _main < 30 ? 0x7fb069 :
         hypot(column - 120, row - 25) < 10 ? $1 :
         hypot(min(column, 160 - column), row - 55) < 12 ? 0x7fb069 : 0x1b3a6b"
}

# tiny_world DIR
tiny_world() {
    mkdir -p "$1"
    paint 0x7fb069 >"$1/painting.png"
    cat >"$1/legend.json" <<'EOF'
{ "classes": [
  { "name": "ocean", "color": "#1b3a6b", "sea": true, "depth_m": 300 },
  { "name": "plain", "color": "#7fb069", "uplift_mm_yr": 0.1 },
  { "name": "range", "color": "#8a6a48", "uplift_mm_yr": 1,
    "faults": { "per_1000km2": 400, "throw_m": 100, "length_km": 2 } },
  { "name": "hills", "color": "#c9b26b", "uplift_mm_yr": 0.4 },
  { "name": "lake", "color": "#6fc3df", "lake": true } ] }
EOF
    echo '{ "width_km": 12, "cell_m": 50, "wrap": true }' >"$1/planet.json"
}

# small_world DIR: the same on so few cells that a build is mostly the starting of programs. It has
# two quick tiles, which it publishes.
small_world() {
    tiny_world "$1"
    edit "$1/planet.json" '.cell_m = 100 | .pipeline.erode.rounds = 1 | .publish.targets = ["tiles"]
        | .tiles = {size_m: 1000, cell_m: 25, window_m: [4000, 2000, 2000, 1000]}'
}

# hashes OUT: prints the manifest of the current release but for its account of changes, having
# checked it.
hashes() {
    (cd "$1/current" && sha256sum --quiet --check SHA256SUMS >&2 && grep -v ' changes[.]' SHA256SUMS)
}

# edit FILE FILTER: changes a JSON file with jq.
edit() {
    jq "$2" "$1" >"$1.new" && mv "$1.new" "$1"
}

# ran [make's arguments...]: builds the world w, and prints the tools that ran, each once.
ran() {
    graben make -C w "$@" 2>said >&2 || { cat said >&2 && return 1; }
    sed -n 's/^graben \([a-z-]*\): making .*/\1/p' said | sort -u | xargs
}

# same_world A B: every product of two output folders is the same, byte for byte.
same_world() {
    graben diff "$1/world.grid" "$2/world.grid"
    for file in preview.png stats.json rivers.geojson; do
        cmp "$1/$file" "$2/$file"
    done
}

# towns FILE: marks that generate three towns and their roads.
towns() {
    echo '{"marks": [{"name": "town", "kind": "settlement", "color": "#d0342c", "generate": {"count": 3}},
        {"name": "road", "kind": "road", "color": "#e8c170", "generate": {}}]}' >"$1"
}

# wander strew|edit SEED STEPS: makes the world w, and runs wander.py on it.
wander() {
    small_world w
    edit w/planet.json '.views = [{name: "near", size_px: [48, 32]}] | .pipeline.jolt = {size: 32}
        | .pipeline.walk.cell_m = 25'
    towns w/towns.json
    paint 0xc9b26b >other.png
    painting 4 4 0xffffff >w/hill.png
    /usr/bin/python3 "$ROOT/tests/shell/wander.py" "$@"
}

# problems [OUT]: prints the text of each, a line each.
problems() { jq -r '.problems[].text' "${1:-w/out}/stats.json"; }
