#!/bin/sh
# Packs what install.sh installs, which takes the same arguments, into BUILD/graben_VERSION_ARCH.deb.
set -eu
umask 022

tools/need-packages.sh deb
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
stage=$work/debian/graben
GRABEN_DESTDIR=$stage GRABEN_PREFIX=/usr tools/install/install.sh "$@" >/dev/null

# dpkg keeps the list of files, and Debian's zsh looks in a folder of its own.
rm "$stage/usr/share/graben/installed.txt"
mv "$stage/usr/share/zsh/site-functions" "$stage/usr/share/zsh/vendor-completions"
strip "$stage"/usr/bin/*
strip --strip-debug --enable-deterministic-archives "$stage/usr/lib/"libgraben*.a
gzip -9n "$stage"/usr/share/man/man?/*

mkdir "$stage/DEBIAN"
printf 'Source: graben\n\nPackage: graben\nArchitecture: any\n' >"$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps --warnings=0 -O debian/graben/usr/bin/*)
architecture=$(dpkg --print-architecture)
cat >"$stage/DEBIAN/control" <<END
Package: graben
Version: $VERSION
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The graben authors} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk --apparent-size "$stage/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, jq (>= 1.6), make (>= 4.2)
Recommends: fonts-urw-base35
Suggests: zlib1g-dev, pkgconf
Section: science
Priority: optional
Description: terrain from a painted map
 graben turns a painting of how fast the rock rises into eroded ground with
 rivers, and exports it to game engines and GIS. This package has the tools,
 the manual, and a static library with which a game reads the tiles.
END
(cd "$stage" && find usr -type f | LC_ALL=C sort | xargs md5sum >DEBIAN/md5sums)

package=$1/graben_${VERSION}_$architecture.deb
dpkg-deb --root-owner-group --build "$stage" "$package.tmp" >/dev/null
mv "$package.tmp" "$package"
echo "$package"
