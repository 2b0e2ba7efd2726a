#!/bin/sh
# Packs the files that git tracks, as they are now, into BUILD/graben-VERSION.tar.gz.
# Usage: VERSION=N dist.sh BUILD
set -eu

if [ ! -e .git ]; then
    echo "graben: make dist packs a git checkout, and this folder is not one" >&2
    exit 2
fi
git update-index -q --refresh >/dev/null || true
# This makes a commit that nothing refers to, and only if a file has been edited.
edited=$(git -c user.name=graben -c user.email=graben@localhost stash create)
[ -z "$edited" ] || echo "graben: the tarball holds edits that are not committed" >&2
tarball=$1/graben-$VERSION.tar.gz
mkdir -p "$1"
git -c tar.umask=022 archive --format=tar.gz --prefix="graben-$VERSION/" -o "$tarball.tmp" "${edited:-HEAD}"
mv "$tarball.tmp" "$tarball"
echo "$tarball"
