# shellcheck shell=bash
# Builds and runs users' programs in a scratch folder outside the checkout. Sourced by other scripts,
# which set `root` to the checkout and `with_level` to ON or OFF.
# shellcheck disable=SC2154

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$root/tests/consumers/project" "$scratch/project"

# links PROGRAM: whether it loads collide2d at run time.
links() {
    [[ $(readelf -d "$1") == *libcollide2d* ]]
}

# consume_with_pkg_config LIBDIR
consume_with_pkg_config() {
    local -x PKG_CONFIG_PATH=$1/pkgconfig
    local cc=${CC:-cc} flags
    read -ra flags <<<"$(pkg-config --cflags --libs collide2d)"
    "$cc" "$scratch/project/core.c" "${flags[@]}" -o "$scratch/shared"
    links "$scratch/shared"
    LD_LIBRARY_PATH=$1 "$scratch/shared"
    "${CXX:-c++}" -std=c++17 -x c++ -fsyntax-only "${flags[@]}" - <<<'#include <collide2d/collide2d.hpp>'

    read -ra flags <<<"$(pkg-config --static --cflags --libs collide2d)"
    "$cc" -static "$scratch/project/core.c" "${flags[@]}" -o "$scratch/static"
    "$scratch/static"
    # The archive is position-independent, so it can go into a game's plug-in.
    "$cc" -shared -fPIC "$scratch/project/core.c" "${flags[@]/#-lcollide2d/-l:libcollide2d.a}" \
        -Wl,-z,text,-z,defs -o "$scratch/plugin.so"
    [[ $with_level == ON ]] || return 0

    read -ra flags <<<"$(pkg-config --cflags --libs collide2d-level)"
    "$cc" "$scratch/project/level.c" "${flags[@]}" -o "$scratch/level-shared"
    LD_LIBRARY_PATH=$1 "$scratch/level-shared"

    read -ra flags <<<"$(pkg-config --static --cflags --libs collide2d-level)"
    "$cc" -static "$scratch/project/level.c" "${flags[@]}" -o "$scratch/level-static"
    "$scratch/level-static"
}

# consume_two_files FOLDER [FLAG...]: the folder holds collide2d.c and collide2d.h.
consume_two_files() {
    sed 's|<collide2d/collide2d.h>|"collide2d.h"|' "$scratch/project/core.c" >"$1/game.c"
    (cd "$1" && "${CC:-cc}" "${@:2}" game.c collide2d.c -lm && ./a.out)
}

# consume_with_cmake WAY FROM [CMAKE_OPTION...]
consume_with_cmake() {
    local tree=$scratch/tree
    rm -rf "$tree"
    cmake -S "$scratch/project" -B "$tree" -DWAY="$1" -DFROM="$2" -DWITH_LEVEL="$with_level" \
        --log-level=WARNING "${@:3}"
    cmake --build "$tree" --parallel "$(nproc)" >"$scratch/log" || { cat "$scratch/log"; return 1; }
    ctest --test-dir "$tree" --output-on-failure --no-tests=error
    links "$tree/shared.c"
    if links "$tree/static.c"; then return 1; fi
}
