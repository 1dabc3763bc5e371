# shellcheck shell=bash
# What the scripts share: where things are, installing what is missing, and quiet builds.

set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cores=$(getconf _NPROCESSORS_ONLN)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$cores}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$cores}

# Debian packages, by what they are for.
build_packages=(gcc libc6-dev make cmake pkg-config libexpat1-dev libyajl-dev zlib1g-dev libzstd-dev)
# shellcheck disable=SC2034
test_packages=("${build_packages[@]}" g++ libcmocka-dev libgmp-dev python3 luajit)
# shellcheck disable=SC2034
bench_packages=("${build_packages[@]}" g++ python3 libbox2d-dev chipmunk-dev libgeos-dev libgmp-dev)

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Prints the calling script's opening comment, which says how it is used.
usage() {
    sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
}

# quietly COMMAND...: shows the output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        grep -vE '^\[[ 0-9/%]+\] ' <<<"$output" >&2 || true
        die "failed: $*"
    }
}

is_installed() {
    [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

# need PACKAGE...: installs those that are missing. Where it cannot, it names them and goes on, since
# they may be there in another form.
need() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "This needs what Debian calls: $*" >&2
        return
    fi
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}"
    as_root+=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    if command -v "${as_root[0]}" >/dev/null; then
        # One stale source fails the update, and need not stop the rest.
        "${as_root[@]}" update || true
        "${as_root[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null && return
    fi
    echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
}

# configure TREE [CMAKE_OPTION...]: sets up build/TREE, with Ninja and ccache if they are there.
# SOURCE names a project other than the checkout.
configure() {
    local tree=$root/build/$1 options=()
    if [[ ! -e $tree/CMakeCache.txt && -z ${CMAKE_GENERATOR:-} ]] && command -v ninja >/dev/null; then
        options+=(-G Ninja)
    fi
    if command -v ccache >/dev/null; then
        options+=(-DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache)
    fi
    quietly cmake -S "${SOURCE:-$root}" -B "$tree" ${options[@]+"${options[@]}"} "${@:2}"
}

# build TREE [TARGET...]
build() {
    if (($# > 1)); then
        quietly cmake --build "$root/build/$1" --target "${@:2}"
    else
        quietly cmake --build "$root/build/$1"
    fi
}

# build_example NAME: makes build/demo/examples/bin/NAME.
build_example() {
    echo "Building in build/demo"
    configure demo -DCOLLIDE2D_LEVEL=ON -DBUILD_TESTING=OFF
    build demo "example_$1"
}
