load ../helpers

@test "every tool is in graben --help and graben(1), and nothing else is" {
    find "$ROOT/tools" -name 'graben-*.c' | sed 's/.*graben-//; s/\.c$//' | sort >tools
    graben --help | awk '/^  [a-z]/ { print $1 }' | sort | diff tools -
    sed -n '/^.Sh SHARED/q; s/^.Xr graben-\([a-z-]*\) 1.*/\1/p' "$ROOT/man/graben.1" | sort -u | diff tools -
}

@test "every page that the manual or the README refers to exists" {
    {
        grep -hoE 'Xr graben[a-z-]* [0-9]' "$ROOT"/man/*.[157] | sed 's/Xr //; s/ /./'
        grep -oE 'man/[a-z0-9.-]+[a-z0-9]' "$ROOT/README.md" | sed 's|man/||'
    } | sort -u >pages
    (($(wc -l <pages) > 50))
    (cd "$ROOT/man" && xargs ls) <pages
}
