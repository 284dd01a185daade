# shellcheck shell=bash disable=SC2154 # root and jobs come from cmake/run.
# Part of cmake/run: the pinned workload on other compilers and platforms.

# zstd's source, and what is built from it, stay out of the checkout.
cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/ashlar

# Reads the system's package sources as source lists of its own, and so changes nothing there.
fetch_zstd() {
    if [ -d "$cache/zstd/lib" ]; then return; fi
    say "fetching zstd's source package into $cache"
    local apt=$cache/apt file version
    rm -rf "$apt"
    mkdir -p "$apt/lists/partial" "$apt/sources"
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
        if [ ! -f "$file" ]; then continue; fi
        sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"$apt/sources/${file##*/}"
    done
    local private=(-o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$apt/sources"
        -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o Debug::NoLocking=1)
    apt-get "${private[@]}" -q update >&2 || say "some source lists could not be updated"
    # A mirror may list a version that it does not hold.
    for version in $(apt-cache "${private[@]}" showsrc libzstd | sed -n 's/^Version: //p'); do
        (cd "$apt" && apt-get "${private[@]}" -q source "libzstd=$version" >&2) || continue
        mv "$apt"/libzstd-*/ "$cache/zstd"
        rm -rf "$apt"
        return
    done
    die "apt cannot fetch the source package libzstd"
}

# build_zstd PLATFORM COMPILER ARCHIVER
build_zstd() {
    local directory=$cache/$1
    if [ -f "$directory/libzstd.a" ]; then return; fi
    fetch_zstd
    say "building zstd for $1"
    mkdir -p "$directory"
    (
        cd "$directory"
        printf '%s\0' "$cache"/zstd/lib/{common,compress,decompress}/*.c |
            xargs -0 -n 1 -P "$jobs" "$2" -c -O1 -DZSTD_DISABLE_ASM
        "$3" rcs libzstd.a ./*.o
        rm ./*.o
    )
}

# run_workload NAME [CMAKE-ARGUMENT...]
run_workload() {
    local directory=$root/build/cross/$1
    say "the workload on $1"
    configure "$directory" -DASHLAR_TESTS=ON -DASHLAR_WERROR=ON "${@:2}"
    build "$directory" ashlar-workload
    run_tests "$directory" -C Cross --tests-regex '^workload_' --verbose | sed -n 's/^[0-9]*: //p'
}

# run_foreign PLATFORM [CMAKE-ARGUMENT...]
run_foreign() {
    run_workload "$@" "-DASHLAR_ZSTD_INCLUDE_DIR=$cache/zstd/lib" \
        "-DASHLAR_ZSTD_LIBRARY=$cache/$1/libzstd.a"
}

cross_native() {
    local compiler type
    for compiler in gcc clang; do
        for type in Debug Release; do
            run_workload $compiler-$type -DCMAKE_C_COMPILER=$compiler -DCMAKE_BUILD_TYPE=$type
        done
    done
}

cross_aarch64() {
    build_zstd aarch64 aarch64-linux-gnu-gcc aarch64-linux-gnu-ar
    run_foreign aarch64 --toolchain "$root/cmake/toolchains/aarch64.cmake"
}

cross_windows() {
    build_zstd windows x86_64-w64-mingw32-gcc x86_64-w64-mingw32-ar
    WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml=" LC_ALL=C.UTF-8 \
        run_foreign windows --toolchain "$root/cmake/toolchains/windows.cmake"
}

cross_wasm() {
    build_zstd wasm emcc emar
    # A Node that is not Debian's does not look where Debian's Emscripten has its modules.
    NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs run_foreign wasm -DASHLAR_POOL=OFF \
        --toolchain "$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake"
}

task_cross() {
    local platform
    if [ $# -eq 0 ]; then set -- native aarch64 windows wasm; fi
    for platform; do
        declare -F "cross_$platform" >/dev/null ||
            die "no such platform: $platform (native, aarch64, windows or wasm)"
    done
    require library "$@"
    for platform; do "cross_$platform"; done
}
