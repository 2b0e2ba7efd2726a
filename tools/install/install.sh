#!/bin/sh
# Installs under GRABEN_DESTDIR and GRABEN_PREFIX. No installed file names either, so the whole
# tree may be moved. VERSION and GOALS, the targets of a world, come in the environment.
# Usage: install.sh BUILD FILE..., where each file is named from BUILD
set -eu
# shellcheck source=tools/install/folders.sh
. tools/install/folders.sh
umask 022
build=$1
shift
names=

# put MODE NAME: writes standard input there. Renaming spares a program that is running.
put() {
    [ -d "$root/${2%/*}" ] || mkdir -p "$root/${2%/*}" || fail "cannot make $root/${2%/*}"
    if ! { cat >"$root/$2.tmp" && chmod "$1" "$root/$2.tmp" && mv -f "$root/$2.tmp" "$root/$2"; }; then
        rm -f "$root/$2.tmp"
        fail "cannot write $root/$2"
    fi
    names="$names$2
"
}

# put_edited NAME SOURCE SCRIPT: puts what sed makes of the source.
put_edited() {
    text=$(sed "$3" "$2")
    put 644 "$1" <<END
$text
END
}

# Puts a header and those that it includes, under names that cannot clash with a game's own. The
# folders inside mosaic/ are installed beside it.
beside='s|mosaic/\([a-z]*/\)|\1|'
put_header() {
    installed=include/graben/$(echo "$1" | sed "$beside")
    case $names in *"$installed"*) return ;; esac
    put_edited "$installed" "$2" "/^#include \"/{ $beside; s|\"|&graben/|; }"
    # shellcheck disable=SC2013 # the names hold no spaces
    for included in $(sed -n 's|^#include "\(.*\)"|\1|p' "$2"); do
        put_header "$included" "lib/$included"
    done
}

if ! mkdir -p "$root/bin" 2>/dev/null || [ ! -w "$root/bin" ]; then
    fail "cannot write to $root/bin; use sudo, or a folder of your own: make install PREFIX=~/.local"
fi

tools=
for file; do
    case $file in
    bin/*) put 755 "$file" <"$build/$file" ;;
    *) put 644 "$file" <"$build/$file" ;;
    esac
    case $file in bin/graben-*) tools="${tools:+$tools }${file#bin/graben-}" ;; esac
done
for page in man/*.[157]; do
    put 644 "share/man/man${page##*.}/${page#man/}" <"$page"
done

fill="s/@VERSION@/$VERSION/; s/@TOOLS@/$tools/; s/@GOALS@/$GOALS/"
put_edited share/bash-completion/completions/graben tools/install/completion.bash "$fill"
put_edited share/zsh/site-functions/_graben tools/install/completion.zsh "$fill"
put_edited share/fish/vendor_completions.d/graben.fish tools/install/completion.fish "$fill"

put 644 lib/libgraben.a <"$build/lib/libgraben-reader.a"
put 644 lib/libgraben-pass.a <"$build/lib/libgraben-pass.a"
for package in graben graben-pass; do
    put_edited "lib/pkgconfig/$package.pc" "tools/install/$package.pc" "$fill"
done
put_header graben.h tools/install/graben.h
for header in mosaic/volume/body.h cli/pass.h base/parallel.h base/numeric.h; do
    put_header "$header" "lib/$header"
done
put 644 share/doc/graben/ground-at.c <tools/install/ground-at.c
put 644 share/doc/graben/copyright <LICENSE

# What only an earlier version had goes, lest graben run a tool that no longer fits.
earlier=$(cat "$root/$record" 2>/dev/null || true)
put 644 "$record" <<END
$names$record
END
printf '%s\n' "$earlier" | grep . | grep -vxFf "$root/$record" | remove_files
echo "graben $VERSION is installed in $root"
