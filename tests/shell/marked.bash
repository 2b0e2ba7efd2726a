# For the tests of mark, carve and layout.

# marks [JQ]: prints a legend of marks, as that program changes it.
marks() {
    jq -n '{marks: [{name: "town", kind: "settlement", color: "#d0342c"},
        {name: "road", kind: "road", color: "#e8c170"}, {name: "woods", kind: "forest", color: "#1f5c2e"},
        {name: "river", kind: "river", color: "#3d8fe0"}, {name: "track", kind: "road", color: "#886644", width_m: 3},
        {name: "shore", kind: "coast", color: "#40e0d0"}]} | '"${1:-.}"
}

# marked: runs the Python on standard input, with what marked.py defines.
marked() {
    PYTHONPATH=$ROOT/tests/shell /usr/bin/python3 -B -c "from marked import *
$(cat)"
}

# draw FILE WIDTH HEIGHT: runs the Python on standard input, in which `d` draws on that overlay.
draw() {
    marked <<<"image, d = canvas($2, $3); globals().update(COLORS)
$(cat)
image.save('$1')"
}

# is FILE JQ: fails unless the condition is true of the file.
is() {
    [ "$(jq "$2" "$1")" = true ] || {
        echo "$1: not true: $2" >&2
        return 1
    }
}
