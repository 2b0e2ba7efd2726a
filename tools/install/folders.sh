# shellcheck shell=sh
# Sets `root` to where an installation lies now, and `record` to its list of files there.

fail() {
    echo "graben: $*" >&2
    exit 2
}

prefix=$GRABEN_PREFIX
# Some shells leave the tilde of PREFIX=~/.local as it is.
case $prefix in
\~ | \~/*) prefix=$HOME${prefix#\~} ;;
/*) ;;
'') fail "PREFIX is empty; name a folder, such as /usr/local" ;;
*)
    [ -z "$GRABEN_DESTDIR" ] || fail "with DESTDIR, PREFIX must start with a slash; it is \"$prefix\""
    prefix=$PWD/$prefix
    ;;
esac
root=$GRABEN_DESTDIR$prefix
case $root in /*) ;; *) root=$PWD/$root ;; esac
# shellcheck disable=SC2034 # the scripts that read this one use it
record=share/graben/installed.txt

# Removes the files that standard input names, and then those of graben's own folders that are empty.
remove_files() {
    while IFS= read -r name; do
        rm -f "$root/$name"
    done
    for folder in share/graben include/graben share/doc/graben; do
        [ ! -d "$root/$folder" ] || find "$root/$folder" -depth -type d -exec rmdir {} + 2>/dev/null || true
    done
}
