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
    configure -B "$directory" -DASHLAR_EXAMPLES=OFF -DASHLAR_TESTS=ON -DASHLAR_WERROR=ON "${@:2}"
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

use_wine() {
    export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml=" LC_ALL=C.UTF-8
}

# run_avx2_kernels LIBRARY [LINKER-ARGUMENT...]
# Runs the workload under Wine, and counts calls: every AVX2 kernel must run, and no other kernel.
run_avx2_kernels() {
    local directory=${1%/src/*} kernel kernels="" wraps=()
    for kernel in $(x86_64-w64-mingw32-nm "$1" |
        awk '$2 == "T" && $3 ~ /^ashlari_[a-z0-9_]*_(avx2|baseline|portable)$/ { print $3 }'); do
        kernels+=" KERNEL($kernel)"
        wraps+=("-Wl,--wrap=$kernel")
    done
    x86_64-w64-mingw32-gcc -std=c17 -O1 -static -I "$root/include" -I "$root/tests" -DHAS_POOL=1 \
        "-DKERNELS=$kernels" "$root"/tests/platform/*.c "$@" "$cache/windows/libzstd.a" \
        "${wraps[@]}" -o "$directory/counted.exe"
    (cd "$directory" && wine counted.exe --avx2) | tr -d '\r' | awk '
        !/ calls to / { print; next }
        /_avx2$/ { print; kernels++; if ($1 == 0) failed = 1; next }
        $1 > 0 { print; failed = 1 }
        END { exit failed || !kernels }' ||
        die "the workload failed, or did not run all of the AVX2 kernels and those alone"
}

# count_instructions FILE PATTERN
count_instructions() {
    x86_64-w64-mingw32-objdump -d --no-show-raw-insn "$1" |
        awk -v "pattern=$2" '$0 ~ pattern { count++ } END { print count + 0 }'
}

# forbid_instructions WHAT PATTERN LIBRARY COMPILER...
# COMPILER lacks the flag that keeps those instructions out. That it does put them into a kernel shows
# that the check can fail.
forbid_instructions() {
    local control=${3%/*}/control.obj in_control in_library
    "${@:4}" -I "$root/include" -I "$root/src" -c "$root/src/collide/query/sweep_avx2.c" -o "$control"
    in_control=$(count_instructions "$control" "$2")
    in_library=$(count_instructions "$3" "$2")
    echo "$1: $in_library in the library, $in_control in a kernel built without Ashlar's flags"
    [ "$in_control" -gt 0 ] || die "the check for $1 cannot fail"
    [ "$in_library" -eq 0 ] || die "$3 has $1"
}

# Whether a misaligned spill crashes is a matter of luck, so the instructions are looked for too.
cross_windows() (
    local library=$root/build/cross/windows/src/libashlar.a
    local spill=$root/tests/platform/aligned_spill.h
    use_wine
    build_zstd windows x86_64-w64-mingw32-gcc x86_64-w64-mingw32-ar
    run_foreign windows --toolchain "$root/cmake/toolchains/windows.cmake" \
        "-DCMAKE_C_FLAGS=-include \"$spill\""
    run_avx2_kernels "$library"
    forbid_instructions "aligned AVX moves" 'vmov(dqa|ap[sd]) .*%ymm' "$library" \
        x86_64-w64-mingw32-gcc -O2 -mavx2 -include "$spill"
)

# /arch:AVX2 stands for a parent project that allows FMA in every file.
cross_clang-cl() (
    local directory=$root/build/cross/clang-cl compiler
    use_wine
    build_zstd windows x86_64-w64-mingw32-gcc x86_64-w64-mingw32-ar
    say "the workload on clang-cl"
    # ccache takes clang-cl-14 for Clang, and misreads its arguments.
    export CCACHE_DISABLE=1
    configure -B "$directory" --toolchain "$root/cmake/toolchains/clang-cl.cmake" \
        -DASHLAR_EXAMPLES=OFF -DASHLAR_TESTS=OFF -DASHLAR_WERROR=ON \
        -DCMAKE_BUILD_TYPE=Release "-DCMAKE_C_FLAGS_RELEASE=/O2 /arch:AVX2" \
        "-DASHLAR_ZSTD_INCLUDE_DIR=$cache/zstd/lib" "-DASHLAR_ZSTD_LIBRARY=$cache/windows/libzstd.a"
    build "$directory" ashlar
    compiler=$(command -v clang-cl || command -v clang-cl-14)
    forbid_instructions "FMA instructions" 'vfn?m(add|sub)' "$directory/src/ashlar.lib" \
        "$compiler" --target=x86_64-pc-windows-msvc -imsvc /usr/share/mingw-w64/include \
        /clang:-fgnuc-version=12 /O2 /fp:precise /arch:AVX2
    # MinGW's runtime has the same stack probe under another name.
    run_avx2_kernels "$directory/src/ashlar.lib" -Wl,--undefined=___chkstk_ms \
        -Wl,--defsym=__chkstk=___chkstk_ms
)

cross_wasm() {
    build_zstd wasm emcc emar
    # A Node that is not Debian's does not look where Debian's Emscripten has its modules.
    NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs run_foreign wasm -DASHLAR_POOL=OFF \
        --toolchain "$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake"
}

task_cross() {
    local platform
    if [ $# -eq 0 ]; then set -- native aarch64 windows clang-cl wasm; fi
    for platform; do
        declare -F "cross_$platform" >/dev/null ||
            die "no such platform: $platform (native, aarch64, windows, clang-cl or wasm)"
    done
    require library "$@"
    for platform; do "cross_$platform"; done
}
