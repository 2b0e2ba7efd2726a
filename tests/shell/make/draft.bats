load ../helpers
load ../worlds

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    tiny_world w
    edit w/planet.json '.cell_m = 25'
    graben make -C w --quiet draft
}

drafted() {
    cp -a "$BATS_FILE_TMPDIR/w" w
}

@test "a draft after a stroke is that of a new folder, and leaves no old grid behind" {
    drafted
    paint 0xc9b26b >w/painting.png
    [ "$(ran draft)" = "classify export faults hillshade solve uplift" ]
    graben make -C w --quiet --threads 1 OUT="$PWD/fresh" draft
    graben diff w/out/grids/draft.grid fresh/grids/draft.grid
    cmp w/out/draft.png fresh/draft.png
    run -1 cmp -s w/out/draft.png "$BATS_FILE_TMPDIR/w/out/draft.png"
    [ "$(ls -A w/out/grids)" = "$(ls -A fresh/grids)" ]
    graben make -C w -q draft
}

@test "a job lists its grid's witnesses as info does, and a lost list comes back by itself" {
    drafted
    graben info --witness --with-history w/out/grids/faults.grid >listed
    cmp listed w/out/state/faults.layers
    rm w/out/state/faults.{layers,uplift.witness}
    [[ $(ran draft) != *faults* ]]
    cmp listed w/out/state/faults.layers
}

@test "a draft's main rivers lie where the bake's do, and another seed's do not" {
    drafted
    graben make -C w --quiet grids/solve.grid
    graben make -C w --quiet --seed 2 OUT="$PWD/other" grids/draft.grid
    cat >near.py <<'EOF'
import subprocess, sys
import numpy as np
from scipy import ndimage

def rivers(grid, least):
    raw = subprocess.check_output(["graben", "export", "--format", "f32", "--take", f"discharge={grid}"])
    return np.frombuffer(raw, "f4").reshape(-1, 480) > least

near = ndimage.distance_transform_edt(~rivers(sys.argv[1], 2.5e5)) <= 4
print(near[rivers(sys.argv[2], 5e5)].mean())
EOF
    holds "$(/usr/bin/python3 near.py w/out/grids/solve.grid w/out/grids/draft.grid) > 0.85"
    holds "$(/usr/bin/python3 near.py w/out/grids/solve.grid other/grids/draft.grid) < 0.7"
}

@test "only a draft takes a draft's iterations" {
    drafted
    refuses 'draft' graben solve --draft-iterations 3 --in w/out/grids/uplift.grid
}
