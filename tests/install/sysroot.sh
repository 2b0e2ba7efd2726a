#!/bin/sh
# Unpacks Debian's arm64 zlib and libpng into a folder. It keeps package lists of its own, so it
# needs no root and changes nothing on the machine.
# Usage: sysroot.sh FOLDER
set -eu

work=$1.tmp
rm -rf "$1" "$work"
mkdir -p "$work/lists/partial" "$work/root"
work=$(cd "$work" && pwd)
: >"$work/status"

apt_for_arm() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache="$work" \
        -o Dir::State::Lists="$work/lists" -o Dir::State::status="$work/status" "$@"
}

apt_for_arm update
(cd "$work" && apt_for_arm download zlib1g zlib1g-dev libpng16-16 libpng-dev)
for package in "$work"/*.deb; do
    dpkg-deb -x "$package" "$work/root"
done
# Some of the links to shared libraries are absolute, so the static ones serve.
find "$work/root" -name '*.so' -exec rm {} +
mv "$work/root" "$1"
rm -rf "$work"
