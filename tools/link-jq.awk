# Prints a jq program with each module that it includes put in once. jq 1.6 compiles a module again
# for every other that includes it, which takes longer than a small build.
function put(path,    line, name) {
    if (seen[path]++)
        return
    while ((getline line < path) > 0)
        if (line ~ /^include "/) {
            split(line, name, "\"")
            put(folder name[2] ".jq")
        } else if (line ~ /^import /) {
            imports = imports line "\n"
        } else {
            body = body line "\n"
        }
}
BEGIN {
    folder = ARGV[1]
    sub(/[^\/]*$/, "", folder)
    put(ARGV[1])
    printf "%s%s", imports, body
}
