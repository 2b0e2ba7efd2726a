# Whether a world is good: the faults that stats finds, and the report that tells of them.
load ../helpers
load ../worlds

# island RATE [solve's flags...]: prints a round island of one class, 12 km across.
island() {
    painting 100 100 'hypot(column - 50, row - 50) < 46 ? 0x8a6a48 : 0' |
        graben classify --quiet --width-km 13 --cell-m 100 --class 'sea #000000 sea' --class "land #8a6a48 it's; high" |
        graben uplift --quiet --class 'sea=1 sea' --class "uplift_mm_yr=$1,k_mult=0.35 it's; high" |
        graben solve --quiet "${@:2}"
}

judge() { graben stats --json "$@" >stats.json 2>said; }

# finds CONDITION: of stats.json.
finds() { jq -e "$1" "${2:-stats.json}" >/dev/null || { jq '.verdict, .problems' "${2:-stats.json}" && false; }; }

sound() { finds '.verdict.grade == "sound" and .problems == []' "$@"; }

# agrees OUT [STATEMENT...]: the page has the verdict and the problems of stats.json, in order, each
# pinned at its place. Then it runs the Python.
agrees() {
    /usr/bin/python3 - "$1" <<PY
import json, re, sys, xml.etree.ElementTree as tree
root, stats = tree.parse(sys.argv[1] + "/report.html").getroot(), json.load(open(sys.argv[1] + "/stats.json"))
def of(name): return [node for node in root.iter() if name in node.get("class", "").split()]
def words(node): return "".join(node.itertext())
def share(node): return [float(x) / 100 for x in re.findall(r"(?:left|top):([\d.]+)%", node.get("style"))]
def is_at(node, east, north):
    x, y = share(node)
    return abs(x * stats["width"] - east / stats["cell_m"]) + abs((1 - y) * stats["height"] - north / stats["cell_m"]) < 0.1
assert [words(node) for node in of("verdict")] == [stats["verdict"]["text"]]
items = [item.find("p") for listed in of("problems") for item in listed]
assert [words(item) for item in items] == [problem["text"] for problem in stats["problems"]]
pins = {words(pin): pin for pin in of("problem")}
placed = {str(i + 1): problem["position_m"] for i, problem in enumerate(stats["problems"]) if "position_m" in problem}
assert pins.keys() == placed.keys() and all(is_at(pins[number], *placed[number]) for number in pins)
links = [a.get("href") for a in root.iter("a") if a.get("href")[0] != "#"]
assert not list(root.iter("script"))
$(printf '%s\n' "${@:2}")
PY
}

@test "a class that is too hot is named, at its summit, with a rate that does" {
    island 20 >hot.grid
    judge hot.grid
    finds '.verdict == {grade: "unsound", text: "This world is not sound: its legend is too hot, and ground is stuck at the slope limit."}'
    finds '.problems | length == 1 and (.[0] | (.text | startswith("class \"it'\''s; high\" is too hot"))
        and (.remedy | startswith("lower its uplift_mm_yr from 20 to about")))'
    holds "abs($(graben sample hot.grid --layer height --at "$(jq -r '.problems[0].position_m | join(",")' stats.json)" |
        tail -1 | sed 's/.*,//') - $(jq .height_max_m stats.json)) < 1"
    rate=$(jq -r '.problems[0].remedy | split(" ")[-1]' stats.json)
    judge hot.grid --elevation-m 0,1000
    finds '.problems | (.[0].text | test("clip")) and .[0].position_m == .[1].position_m'
    graben plan hot.grid --json --elevation-m 0,1000 >plan.json 2>said
    finds '.problems[0].position_m | hypot(.[0] - 6500; .[1] - 6500) < 6100' plan.json
    island "$rate" | judge
    sound
    finds '.relief_median_m > 300'
}

@test "so is one on cells too coarse for a steep slope, and rates with no legend" {
    grid 64 64 8000 'uplift = 40 * (hypot(column - 32, row - 32) < 28)' | graben solve --quiet | judge
    finds '.verdict.text == "This world is not sound: its legend is too hot." and (.problems[0].text | startswith("the land is too hot"))'
    rate=$(jq -r '.problems[0].remedy | split(" ")[-1]' stats.json)
    grid 64 64 8000 "uplift = $rate * (hypot(column - 32, row - 32) < 28)" | graben solve --quiet | judge
    sound
}

@test "ground is stuck where the limit is too low for a rate that is sound under the usual one" {
    island 2 | judge
    sound
    island 2 --critical-slope 0.3 | judge
    finds '.verdict.text == "This world is not sound: ground is stuck at the slope limit."'
    finds '.problems[0] | (.remedy | test("critical_slope")) and hypot(.position_m[0] - 6500; .position_m[1] - 6500) < 6000'
}

@test "a wall is found once, at its place, and so is a seam; a bank and a ridge are not" {
    ground='60 * noise(2000, 1) + 200'
    grid 120 120 20 "height = $ground + 90 * (abs(column - row) < 2 && abs(row - 40) < 20)" | judge
    finds '.verdict.text == "This world is not sound: it has walls." and (.problems | length == 1)
        and (.problems[0].position_m | (.[0] + .[1] - 2400 | fabs) < 80 and (.[0] - 800 | fabs) < 460)'
    grid 120 120 20 "height = $ground + 90 * (abs(column - 30) < 2)" | judge
    finds '.problems | length == 1'
    grid 120 120 20 "height = $ground + 40 * (row > 29)" | judge
    finds '.problems | length == 1 and .[0].position_m[1] == 1810 and (.[0].text | test("2,400 m long"))'
    grid 120 120 20 --wrap "height = $ground + column" | judge
    finds '.problems | length == 1 and .[0].position_m[0] == 2390'
    grid 120 120 20 "height = $ground + clamp(15 * (row - 29), 0, 90) + max(0, 80 - 4 * abs(column - 60))" | judge
    sound
}

@test "a plain is sound, no land is not, and steep heights with no rates get only a remark" {
    grid 64 64 30 'height = 5 + noise(900, 1)' | judge
    sound
    grid 9 9 1 'height = -1' 'land = 0' | judge
    finds '.verdict.text == "This world is not sound: it has no land."'
    grid 64 64 1000 'height = 9000 + 900 * (column - row)' >steep.grid
    judge steep.grid
    sound
    graben report steep.grid >report.html
    agrees . 'assert "steeper than any real ground" in words(of("remarks")[0]) and len(of("remark")) == 2' \
        'assert "this is steeper than any measured" in words(of("gauge")[0])'
}

@test "ground stands beside real ground of its kind and its cells, in plain words" {
    for cell_m in 30 500 8000; do
        grid 64 64 $cell_m 'height = 0.4 * x' | graben report >"$cell_m.html"
    done
    real() { sed -n 's/.*Typical slope.*real: [0-9.]* to \([0-9.]*\).*/\1/p' "$1.html"; }
    holds "$(real 30) > 30 && $(real 500) < 25 && $(real 8000) < 5"
    grep -q 'nothing between, so the range is an estimate' 8000.html
    grid 64 64 2 'height = 0.001 * x' | graben report >flat.html
    grep -q 'Squares of plains: none was measured' flat.html
    run -1 grep -E 'p90|km/km2|\bdeg\b|percentile' <(sed '/How it was made/,$d; s/base64,[^'\'']*//g' 30.html)
}

@test "a town's name stays text, and a file that is no overlay is refused" {
    grid 40 20 100 --wrap 'height = row' >g.grid
    name='<script>&"<!--slot pins--> 北京'
    jq -n --arg name "$name" '{width_m: 4000, height_m: 2000,
        blobs: [{name: $name, kind: "settlement", generated: false, area_m2: 1, centre_m: [1000, 500, 0]}],
        paths: [{kind: "road", length_m: 400, points_m: [[3800, 500, 0], [4200, 500, 0]]}]}' >overlay.json
    judge g.grid
    graben report g.grid --overlay overlay.json >report.html
    agrees . "assert [words(node) for node in of('place')] == ['$name'] and is_at(of('place')[0], 1000, 500)" \
        'assert of("roads")[0][0].get("d") == "M-200 1500l0 0 400 0M3800 1500l0 0 400 0"'
    refuses 'stats.json: .*not the overlay.json' graben report g.grid --overlay stats.json
    refuses 'needs --overlay' graben report g.grid --marks-only
}

@test "real terrain is sound, and lies inside the ranges" {
    need_data
    for dem in "$DATA"/dems/*.tif "$DATA"/lidar/{gabilan.bil,carrizo.tif,tyrol_*.tif}; do
        graben import --quiet "$dem" 2>/dev/null | judge
        sound
    done
    graben import --quiet "$DATA/dems/oetztal_srtm.tif" | graben resample --cell-m 90 | graben report >report.html
    run -1 grep -E 'Typical slope.*this is|class=.(remarks|beyond).>' report.html
}

@test "a build's page follows its problems, marks and pictures, in any order, without being drawn again" {
    small_world w
    edit w/planet.json '.marks = "towns.json" | .views = [{name: "near", size_px: [16, 16]}]
        | del(.publish) | .tiles = {size_m: 1000, cell_m: 50, window_m: [4000, 2000, 1000, 1000]}'
    towns w/towns.json
    graben make -C w --quiet -s
    sound w/out/stats.json
    towns='blobs = json.load(open("w/out/overlay.json"))["blobs"]
assert sorted(map(words, of("place"))) == sorted(blob["name"] for blob in blobs)
assert all(any(words(node) == blob["name"] and is_at(node, *blob["centre_m"][:2]) for node in of("place")) for blob in blobs)'
    agrees w/out "$towns" 'assert len(blobs) == 3 and not links' \
        'assert "M" in of("roads")[0][0].get("d") and "M" in of("lakes")[0].get("d") and any(path.get("d") for path in of("rivers"))'
    cp w/out/report.html first.html

    cp w/planet.json planet.json
    edit w/planet.json '.pipeline.marks.seed = 5 | .scatter = "<script>&.json"'
    echo '{"kinds": [{"name": "tower"}], "landmarks": [{"kind": "tower", "position_m": [4500, 3500]}]}' >'w/<script>&.json'
    graben make -C w world views 2>said
    run -1 grep -E 'making (report.html|stats.json)' said
    finds '.verdict == {grade: "flawed", text: "This world is sound, but 1 problem needs a look."}' w/out/stats.json
    agrees w/out "$towns" 'assert len(pins) == 1 and links == ["views/near.png"]'

    graben make -C w OUT=other -j4 --quiet -s views 2>said
    graben make -C w OUT=other --quiet -s report.html 2>said
    graben make -C w OUT=other --quiet -s world 2>said
    cmp other/report.html w/out/report.html

    graben make -C w --quiet -s publish 2>said
    agrees w/out/current 'assert not links'
    cmp other/report.html w/out/report.html

    graben make -C w --quiet -s web 2>said
    agrees w/out 'assert links == ["web/index.html", "views/near.png"]'
    cp planet.json w
    rm -r w/out/views/near.png w/out/web
    graben make -C w --quiet -s
    cmp first.html w/out/report.html
}
