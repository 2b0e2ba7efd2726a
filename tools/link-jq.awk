# Prints a jq program with each module that it includes put in once. jq 1.6 compiles a module again
# for every other that includes it, which takes longer than a small build.
#
# Its time also grows with the program's length. So with -v lean=1 the schema is worked out here,
# once, and the definitions that the program then never reaches are left out.
#
# With -v main=FILTER, that takes the place of the program's own main filter.
function put(path,    line, name) {
    if (seen[path]++)
        return
    while ((getline line < path) > 0)
        if (line ~ /^include "/) {
            split(line, name, "\"")
            put(folder name[2] ".jq")
        } else if (line ~ /^import /) {
            imports = imports line "\n"
        } else if (line !~ /^ *(#|$)/) {
            # What starts in the first column, after a ";", is a definition or the main filter.
            count += !count || (line ~ /^[^ ]/ && parts[count] ~ /;\n$/)
            parts[count] = parts[count] line "\n"
        }
}

function name_of(part) {
    return match(part, /^def [a-z_0-9]+/) ? substr(part, 5, RLENGTH - 4) : ""
}

function joined(last,    i, text) {
    for (i = 1; i <= last; i++)
        text = text parts[i]
    return imports text
}

function quoted(text) {
    gsub(/'/, "'\"'\"'", text)
    return "'" text "'"
}

# As a string, which costs nothing to compile.
function evaluate(name,    i, command, value) {
    for (i = 1; i < count; i++)
        if (index(parts[i], "def " name ":") == 1) {
            command = "jq -n -L " quoted(folder ".") " " quoted(joined(i) name " | tojson")
            if ((command | getline value) <= 0)
                exit 1
            parts[i] = "def " name ": " value " | fromjson;\n"
            close(command)
        }
}

# The code of a part: what lies outside its strings, or in a \( ) inside one.
function code_of(part,    token, in_string, depth, reopens, code) {
    for (; match(part, /\\.|["()]/); part = substr(part, RSTART + RLENGTH)) {
        token = substr(part, RSTART, RLENGTH)
        if (!in_string)
            code = code substr(part, 1, RSTART - 1) " "
        if (token == "\"")
            in_string = !in_string
        else if (token == (in_string ? "\\(" : "(")) {
            reopens[++depth] = in_string
            in_string = 0
        } else if (token == ")" && !in_string)
            in_string = reopens[depth--]
    }
    return code part
}

# A definition can be used only by those after it, and not as a field or a variable.
function drop_unreached(    i, words, word, used, text) {
    for (i = count; i > 0; i--)
        if (i == count || name_of(parts[i]) in used) {
            text = code_of(parts[i])
            gsub(/[.$][A-Za-z_][A-Za-z_0-9]*/, " ", text)
            split(text, words, /[^A-Za-z_0-9]+/)
            for (word in words)
                used[words[word]]
        } else {
            parts[i] = ""
        }
}

BEGIN {
    folder = ARGV[1]
    sub(/[^\/]*$/, "", folder)
    put(ARGV[1])
    if (main)
        parts[count] = main
    if (lean && parts[count] !~ /^def /) {
        if (match(parts[count], /(run|checked)\([a-z_]+[;)]/)) {
            split(substr(parts[count], RSTART, RLENGTH), call, /[(;)]/)
            evaluate(call[2])
        }
        drop_unreached()
    }
    printf "%s", joined(count)
}
