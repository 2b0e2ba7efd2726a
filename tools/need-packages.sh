#!/bin/sh
# Installs the Debian packages that a job lacks, or names them where it cannot.
# Usage: need-packages.sh JOB..., where each is a case of add_missing
set -eu

compiles() {
    # shellcheck disable=SC2086 # the compiler and its flags are several words
    printf '#include <%s>\n' "$1" | ${CC:-cc} ${CPPFLAGS:-} -fopenmp -E -x c - >/dev/null 2>&1
}
runs() { command -v "$1" >/dev/null 2>&1; }
imports() { /usr/bin/python3 -c "import importlib.util as u; exit(not u.find_spec('$1'))" 2>/dev/null; }
has_font() { ! runs dpkg || [ -d /usr/share/fonts/opentype/urw-base35 ]; }
has_clang_file() { sh -c "ls /usr/lib/llvm-*/lib/clang/*/$1" >/dev/null 2>&1; }
need() {
    package=$1
    shift
    "$@" || missing="$missing $package"
}

add_missing() {
    case $1 in
    build)
        need build-essential compiles omp.h
        need zlib1g-dev compiles zlib.h
        need libpng-dev compiles png.h
        need jq runs jq
        need make runs make
        ;;
    extra)
        need libtiff-dev compiles tiffio.h
        need libgeotiff-dev compiles geotiff/xtiffio.h
        need libgdal-dev runs gdal-config
        need libopenexr-dev compiles OpenEXR/OpenEXRConfig.h
        need libmeshoptimizer-dev compiles meshoptimizer.h
        need pkgconf runs pkg-config
        need libfreetype-dev pkg-config --exists freetype2 2>/dev/null
        need libproj-dev pkg-config --exists proj 2>/dev/null
        need fonts-urw-base35 has_font
        need libgraphicsmagick1-dev pkg-config --exists GraphicsMagick 2>/dev/null
        need libmicrohttpd-dev compiles microhttpd.h
        ;;
    test)
        need chromium runs chromium
        need nodejs runs node
        need npm runs npm
        need bats runs bats
        need libcmocka-dev compiles cmocka.h
        need gdal-bin runs gdal_translate
        need openexr runs exrmaketiled
        need pngcheck runs pngcheck
        need python3-numpy imports numpy
        need python3-scipy imports scipy
        need python3-gdal imports osgeo
        need python3-pil imports PIL
        need bsdutils runs script
        need util-linux runs setsid
        ;;
    lint)
        need clang-format runs clang-format
        need clang-tidy runs clang-tidy
        need libomp-dev has_clang_file include/omp.h
        need shellcheck runs shellcheck
        need mandoc runs mandoc
        need mypy runs mypy
        need pyflakes3 runs pyflakes3
        ;;
    cluster)
        need slurm-wlm test -x /usr/sbin/slurmctld -a -x /usr/sbin/slurmd
        need munge test -x /usr/sbin/munged
        need iproute2 runs ip
        ;;
    blender)
        need blender runs blender
        need python3-numpy imports numpy
        ;;
    bench)
        need python3 runs python3
        need time test -x /usr/bin/time
        need gdal-bin runs gdaldem
        ;;
    deb)
        need dpkg-dev runs dpkg-shlibdeps
        ;;
    install)
        need git runs git
        need g++ runs c++
        need man-db runs man
        need locales test -f /usr/share/i18n/locales/de_DE
        need zsh runs zsh
        need fish runs fish
        ;;
    clang)
        need clang runs clang
        need libomp-dev has_clang_file include/omp.h
        need libclang-rt-dev has_clang_file 'lib/*/libclang_rt.fuzzer*.a'
        ;;
    aarch64)
        need gcc-aarch64-linux-gnu runs aarch64-linux-gnu-gcc
        need libc6-dev-arm64-cross test -f /usr/aarch64-linux-gnu/include/stdio.h
        need qemu-user runs qemu-aarch64
        ;;
    *)
        echo "usage: $0 build|extra|test|lint|cluster|blender|bench|deb|install|clang|aarch64" >&2
        exit 2
        ;;
    esac
}

find_missing() {
    missing=
    for job; do
        add_missing "$job"
    done
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif [ -t 0 ]; then
        sudo "$@"
    else
        sudo -n "$@"
    fi
}

find_missing "${@:-}"
[ -n "$missing" ] || exit 0
if runs apt-get && { [ "$(id -u)" -eq 0 ] || runs sudo; }; then
    echo "graben: installing$missing" >&2
    as_root apt-get update -qq >&2 || true
    # shellcheck disable=SC2086 # one word for each package
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2 || true
    find_missing "$@"
fi
if [ -n "$missing" ]; then
    echo "graben: install these Debian packages, or your system's like them, and run this again:$missing" >&2
    exit 2
fi
