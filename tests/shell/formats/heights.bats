# Heights as other programs write them: each must come in as the same metres, or be refused by name.
load ../helpers

export GDAL_PAM_ENABLED=NO

py() { PYTHONPATH=$ROOT/tests/shell /usr/bin/python3 -B -c "from foreign import *; np.save('ground.npy', GROUND)"$'\n'"$1"; }

# is_ground TOLERANCE [import's arguments...]
is_ground() {
    graben import "${@:2}" | graben export --format npy | graben import --cell-m 30 |
        graben diff --tolerance "$1" - <(graben import --cell-m 30 ground.npy)
}

fact() { graben info --json | jq -c "$1"; }

@test "GDAL's formats come in with their values, their cells and their coordinate system" {
    py 'for name, driver in ("a.bil", "EHdr"), ("b.raw", "ENVI"), ("c.nc", "netCDF"), ("d.img", "HFA"), ("e.asc", "AAIGrid"):
    placed(name, GROUND, driver)'
    gdalbuildvrt -q f.vrt d.img
    for file in a.bil b.raw c.nc d.img e.asc f.vrt; do
        is_ground 0 $file
        [ "$(graben import $file | fact '[.cell_m, .crs]')" = '[30,"EPSG:32611"]' ]
    done
    for file in a.bil b.raw c.nc; do
        truncate -s 9000 $file
        refuses "$file: it is damaged or cut" graben import $file
    done
    echo 'PROJCS[' >e.prj
    refuses 'e.prj: not a coordinate system' graben import e.asc
    refuses '"nowhere" is not a coordinate system' graben import --crs nowhere d.img
    gdal_translate -q -b 1 -b 1 -a_scale 1 d.img two.nc
    refuses 'give --variable Band1 or --variable Band2' graben import two.nc
    is_ground 0 --variable Band2 two.nc
}

@test "a name is a file's name, and a file cannot send import to a server" {
    py 'placed("a.tif", GROUND)'
    cp a.tif 'NETCDF:"a":b'
    is_ground 0 'NETCDF:"a":b'
    /usr/bin/python3 - <<'END'
import socket, subprocess
server = socket.create_server(("127.0.0.1", 0))
url = f"http://127.0.0.1:{server.getsockname()[1]}/a.tif"
for source in url, "/vsicurl/" + url:
    open("far.vrt", "w").write(f"""<VRTDataset rasterXSize="4" rasterYSize="4"><VRTRasterBand dataType="Float32">
        <SimpleSource><SourceFilename>{source}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>""")
    assert subprocess.run("graben import --cell-m 1 far.vrt --out far.grid".split(), timeout=20).returncode == 2
server.setblocking(False)
try:
    server.accept()
    raise SystemExit("it connected")
except BlockingIOError:
    pass
END
}

@test "scale, offset, units and depths all become metres up" {
    py 'placed("scaled.tif", ((GROUND - 100) * 10).astype("i2"), crs="EPSG:32610+5703", Scale=0.1, Offset=100)
for unit, metres in ("ftUS", 1200 / 3937), ("cm", 0.01), ("km", 1000), ("Feet", 0.3048), ("meters above sea level", 1):
    placed(f"in-{unit}.tif", GROUND / metres, UnitType=unit)
placed("depth.tif", -GROUND, crs="EPSG:32611+5715")
placed("chart.tif", GROUND, crs="EPSG:32611+5715")
placed("plane.tif", GROUND / 0.3048, crs="EPSG:2229")
placed("warm.tif", GROUND, UnitType="degC")
(GROUND / 0.3048).astype("<f4").tofile("feet.r32")'
    for file in scaled.tif in-*.tif depth.tif; do is_ground 0.001 "$file"; done
    [ "$(graben import depth.tif | fact .crs)" = '"EPSG:32611"' ]
    holds "$(measure max <(graben import chart.tif) land) == 0"
    graben import plane.tif 2>&1 >/dev/null | grep -q -e '--unit ft converts'
    is_ground 0.001 --unit ft plane.tif
    is_ground 0.001 --unit ft --width 64 --cell-m 30 feet.r32
    [ "$(graben import --unit ft plane.tif | fact '.layers[0].unit')" = '"m"' ]
    refuses '"degC", which is no length' graben import warm.tif
    refuses 'unit takes m, ft' graben import --unit parsec plane.tif
}

@test "degrees, Web Mercator and wide maps get their true slopes" {
    # Each rises 1 m for every 100 m north, on a sphere whose degree is 100 km.
    py 'sphere = "+R=5729577.951"
north = (23.5 - ROWS).astype("f4")
placed("small.asc", 1000 + north, "AAIGrid", "", (10, 0.001, 0, 60.024, 0, -0.001))
placed("web.tif", 1000 + north, crs="+proj=merc " + sphere, transform=(0, 200, 0, 7545613 + 4800, 0, -200))
placed("wide.tif", 9000 + 250 * north, crs="+proj=longlat " + sphere, transform=(0, 0.25, 0, 66, 0, -0.25))
placed("globe.tif", GROUND, crs="EPSG:4326", transform=(-180, 5.625, 0, 90, 0, -3.75))
placed("nearly.asc", GROUND, "AAIGrid", "", (1.8e6, 4.9997, 0, 5.49e6, 0, -4.9999))
tile = np.full((121, 121), 500, ">i2"); tile[0, 0] = 900; tile[60, 60] = -32768; tile.tofile("S01W002.hgt")'
    rises_north() {
        graben import "$@" >map.grid
        at=$(fact '"\(.width * .cell_m / 2),\(.height * .cell_m / 2)"' <map.grid | tr -d '"')
        holds "abs($(graben sample map.grid --at "$at" --json | jq '.[0].normal | -.[1] / .[2]') - 0.01) < 3e-5"
    }
    refuses 'pass --crs EPSG:4326' graben import small.asc
    rises_north --crs '+proj=longlat +R=5729577.951' small.asc
    rises_north web.tif
    rises_north wide.tif
    graben import --threads 1 wide.tif | cmp - map.grid
    graben export --format tif map.grid >back.tif
    holds "abs($(gdallocationinfo -valonly -l_srs '+proj=longlat +R=5729577.951' back.tif 15 65) - 14000) < 60"
    is_ground 0 nearly.asc
    refuses 'too much of the globe' graben import --projection flat globe.tif
    read -ra advice < <(grep -o -e '--width-km [0-9.]* --wrap' .stderr)
    is_ground 0 "${advice[@]}" globe.tif
    graben import S01W002.hgt | graben export --format tif >tile.tif
    [ "$(for at in '-2 0' '-1.5 -0.5' '-1 -1'; do xargs gdallocationinfo -valonly -wgs84 tile.tif <<<"$at"; done | xargs)" = '900 nan 500' ]
}

@test "untagged marks of no data become holes, and real values like them stay" {
    for marker in -32768 -32767 -9999 -99999 32767 -3.402823e38 1e20 -inf; do
        py "GROUND[5:8, 9] = float('$marker'); np.save('void.npy', GROUND)"
        graben import --quiet --cell-m 30 void.npy 2>said >void.grid
        grep -q 'for a mark of no data, in 3 cells' said
        holds "$(measure min void.grid height) == 400 && $(measure max void.grid height) < 1200"
    done
    py 'GROUND[5, 9] = -32768; GROUND[20, 3] = -32767
placed("srtm.tif", GROUND.astype("i2"), crs="EPSG:4326", transform=(10, 1e-3, 0, 47, 0, -1e-3))
np.save("trench.npy", np.array([[-9999, -9800, -7000]]))'
    graben import srtm.tif >srtm.grid
    holds "$(measure min srtm.grid height) > 395 && $(measure max srtm.grid height) < 1200"
    [ "$(graben import --keep-markers --cell-m 30 srtm.tif | fact '.layers[-1].min')" = -32768 ]
    [ "$(graben import --cell-m 30 trench.npy | samples)" = '-9999 -9800 -7000' ]
}

@test "a filled void carries its valley's river on, and moves no other sample" {
    py 'valley = (0.02 * (COLUMNS - 30.) ** 2 + 500 - ROWS).astype("f4"); np.save("whole.npy", valley)
valley[20:26, 27:34] = valley[3, 0] = np.nan; np.save("void.npy", valley); np.save("none.npy", valley * np.nan)'
    graben import --cell-m 30 whole.npy >whole.grid
    graben import --cell-m 30 --fill-voids void.npy >filled.grid
    graben calc 'was = height' whole.grid | graben pick was | graben join filled.grid - >both.grid
    holds "$(measure max both.grid 'column ? abs(height - was) : 0') < 0.05"
    holds "$(measure mean both.grid 'height != was') <= 43 / (48 * 64)"
    outlet() { measure max <(graben mfd --exponent 0 "$1") area; }
    holds "abs($(outlet filled.grid) / $(outlet whole.grid) - 1) < 0.01"
    refuses 'no heights at all' graben import --cell-m 30 --fill-voids none.npy
}

@test "terraces become slopes within half a code, however wide they are, and the sea stays level" {
    for wavelength in 30 200; do
        grid 300 200 1 "height = max(0, 8 + 12 * sin(x / $wavelength) * cos(y / $wavelength + 1))" >true.grid
        graben export --format png8 --range 0,255 true.grid >8.png
        graben import --cell-m 1 8.png >stepped.grid 2>said
        grep -q -e --smooth-terraces said
        graben import --cell-m 1 --smooth-terraces 8.png >smooth.grid
        graben import --cell-m 1 --smooth-terraces --threads 1 8.png | cmp - smooth.grid
        graben diff --tolerance 0.50001 smooth.grid stepped.grid
        for name in true stepped smooth; do graben export --format npy $name.grid >$name.npy; done
        py 'true, stepped, smooth = (np.load(name + ".npy") for name in ("true", "stepped", "smooth"))
slope_error = lambda z: np.hypot(*np.gradient(z - true))[true > 2].std()
assert slope_error(smooth) < slope_error(stepped) / 10, (slope_error(smooth), slope_error(stepped))
assert not smooth[stepped == 0].any()'
    done
}

@test "raw samples come in either byte order, by their names, and from 0 to 1" {
    py 'square = GROUND[:, :48]; np.save("ground.npy", square)
for order, name in ("<", "little"), (">", "big"):
    (square / 2000).astype(order + "f4").tofile(name + ".r32")
    (square * 30).astype(order + "u2").tofile(name + ".raw")
(square - 700).astype(">i2").tofile("signed")
(square // 8 * 256).astype("<u2").tofile("shifted.r16")'
    for order in little big; do
        is_ground 0.001 --cell-m 30 --range 0,2000 $order.r32
        is_ground 0.001 --cell-m 30 --range 0,2184.5 $order.raw
        is_ground 0.001 --cell-m 30 --range 0,2000 --format r32 --byte-order $order - <$order.r32
    done
    is_ground 8 --cell-m 30 --range 0,2048 shifted.r16
    graben import --quiet --cell-m 30 little.r32 2>&1 >/dev/null | grep -q 'all lie from 0 to 1'
    graben import --quiet --cell-m 30 --format r16 --byte-order big signed 2>&1 >/dev/null | grep -q -e '--format i16'
    graben import --cell-m 30 --format i16 signed | graben calc 'height = height + 700' | graben export --format npy | is_ground 0 --cell-m 30
    refuses 'no square of 4-byte samples' graben import --cell-m 30 --format f32 <(head -c 20 little.r32)
    refuses 'floats from 0 to 1, but these run from' graben import --cell-m 30 --range 0,400 ground.npy
}

@test "EXR comes in from halves, floats and words, in lines or tiles, by any lossless compression" {
    py 'zero = np.zeros_like(GROUND)
exr("y.exr", {"Y": GROUND})
exr("rgba.exr", {"R": GROUND.astype("f2"), "G": zero.astype("f2"), "B": zero.astype("f2"), "A": zero + 1})
exr("shares.exr", {"height": GROUND / 2000})
exr("words.exr", {"A": zero, "Z": GROUND.astype("u4")})'
    for file in y.exr rgba.exr words.exr; do is_ground 0 --cell-m 30 $file; done
    is_ground 0.001 --cell-m 30 --range 0,2000 - <shares.exr
    for packing in rle zip piz; do
        exrmaketiled -z $packing -t 40 20 rgba.exr tiled.exr
        is_ground 0 --cell-m 30 tiled.exr
    done
    [ "$(graben import --cell-m 30 --band 1 rgba.exr | fact '.layers[0].max')" = 1 ]
    refuses 'damaged or cut EXR' graben import --cell-m 30 <(head -c 9000 y.exr)
    refuses 'no band 5' graben import --cell-m 30 --band 5 rgba.exr
}

@test "heights packed in colours are unpacked, and a refusal names the packing" {
    py 'from PIL import Image
for name, code in ("terrarium", (GROUND + 32768) * 256), ("terrain-rgb", (GROUND + 10000) * 10):
    picture = Image.fromarray(np.dstack([code.astype("u4") >> shift & 255 for shift in (16, 8, 0)]).astype("u1"))
    picture.save(name + ".png"); picture.save(name + ".webp", lossless=True)
Image.fromarray((GROUND / 8).round().astype("u1")).convert("RGB").save("grey.bmp")'
    for file in terra*; do
        refuses "--format ${file%.*}\$" graben import --cell-m 30 "$file"
        is_ground 0.001 --cell-m 30 --format "${file%.*}" "$file"
    done
    is_ground 4.001 --cell-m 30 --range 0,2040 grey.bmp
}

@test "layers of every type go to NumPy and come back, into their own frame" {
    sample=$ROOT/fixtures/format-1/sample.grid
    for layer in class count height relief; do
        graben export --format npy --layer $layer "$sample" >$layer.npy
        graben import --like "$sample" --layer $layer $layer.npy >back.grid
        [ "$(samples back.grid)" = "$(samples --layer $layer "$sample")" ]
        facts="[.crs, .geotransform, .cell_m, (.layers[] | select(.name == \"$layer\") | .type)]"
        [ "$(fact "$facts" <back.grid)" = "$(fact "$facts" <"$sample")" ]
    done
    py 'assert np.load("relief.npy")[0, 1].tolist() == [0, 255, 0] and np.load("count.npy").dtype == "u2"
for i, array in enumerate([GROUND.astype(kind) for kind in ("f2", ">f8", ">i2", "i8", "u4")] + [np.asfortranarray(GROUND), GROUND[None]]):
    np.save(f"kind{i}.npy", array)
np.save("complex.npy", GROUND * 1j); np.save("line.npy", GROUND[0])'
    for file in kind*.npy; do is_ground 0 --cell-m 30 "$file"; done
    refuses 'not plain real numbers' graben import --cell-m 1 complex.npy
    refuses 'has 1 axes' graben import --cell-m 1 line.npy
    refuses 'damaged or cut' graben import --cell-m 1 <(head -c 999 ground.npy)
    refuses 'is 64 x 48, and .* is 3 x 2' graben import --like "$sample" ground.npy
}

@test "a limit or a range that a message gives can be pasted" {
    grid 9 9 0.3333333333 'height = 1234.56789 * (x - 1)' >in.grid
    refuses 'give at most' graben smooth --radius-m 999 in.grid
    graben smooth --radius-m "$(sed 's/.*at most \([^ ]*\).*/\1/' .stderr)" in.grid >/dev/null
    refuses 'widen --range' graben export --format r16 --range 0,1 in.grid
    graben export --format r16 --range "$(sed 's/.*runs from \([^ ]*\) to \([^,]*\).*/\1,\2/' .stderr)" in.grid >/dev/null
}
