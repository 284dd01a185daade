# shellcheck shell=bash
# Part of cmake/run: finds the packages that a task is missing, and installs or names them.

needs_library() {
    need gcc have_command "${CC:-cc}"
    need libc6-dev have_header stdlib.h
    need cmake have_command cmake
    need ninja-build have_command ninja make
    need libzstd-dev have_header zstd.h
}

needs_cache() {
    need ccache have_command ccache
}

needs_examples() {
    need libstb-dev have_header stb/stb_image_write.h stb_image_write.h
    need libicu-dev have_header unicode/ucnv.h
    need libassimp-dev have_header assimp/cimport.h
}

needs_sandbox() {
    need libsdl2-dev have_header SDL2/SDL.h
    need libgl-dev have_header GL/gl.h OpenGL/gl.h
}

needs_tour() {
    need xvfb have_command xvfb-run
    need xauth have_command xauth
    need libgl1-mesa-dri have_software_renderer
}

have_software_renderer() {
    compgen -G '/usr/lib*/dri/swrast_dri.so' >/dev/null ||
        compgen -G '/usr/lib/*/dri/swrast_dri.so' >/dev/null
}

needs_physics() {
    need g++ have_command "${CXX:-c++}"
    need libbullet-dev have_header bullet/btBulletCollisionCommon.h btBulletCollisionCommon.h
}

needs_tests() {
    need libsqlite3-dev have_header sqlite3.h
    need libcmocka-dev have_header cmocka.h
}

needs_benchmark() {
    need g++ have_command "${CXX:-c++}"
    need libstb-dev have_header stb/stb_voxel_render.h stb_voxel_render.h
    need libnanovdb-dev have_header nanovdb/NanoVDB.h
    need libbullet-dev have_header bullet/btBulletCollisionCommon.h btBulletCollisionCommon.h
    need librecast-dev have_header recastnavigation/Recast.h Recast.h
    need libembree-dev have_header embree3/rtcore.h embree4/rtcore.h
}

# The code is kept clean for LLVM 22, which not every release carries.
needs_sanitizers() {
    need 'clang-22|clang' have_llvm_tool clang
    need 'libclang-rt-22-dev|libclang-rt-dev' have_sanitizers
    need 'lld-22|lld' have_llvm_tool ld.lld
    need 'llvm-22|llvm' have_llvm_tool llvm-symbolizer
}

# Another version counts only where apt has no version 22 to install.
have_llvm_tool() {
    have_command "$1-22" || { have_command "$1" && ! apt-cache show clang-22 >/dev/null 2>&1; }
}

have_sanitizers() {
    have_llvm_tool clang && echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' |
        "$(command -v clang-22 || echo clang)" -fsanitize=address,fuzzer -x c - -o /dev/null 2>/dev/null
}

needs_linters() {
    need 'clang-format-22|clang-format' have_llvm_tool clang-format
    need 'clang-tidy-22|clang-tidy' have_llvm_tool clang-tidy
    need shellcheck have_command shellcheck
    need black have_command black
    need flake8 have_command flake8
    need mingw-w64-common test -f /usr/share/mingw-w64/include/windows.h
}

needs_reference() {
    need doxygen have_command doxygen
}

needs_consumers() {
    need g++ have_command "${CXX:-c++}"
    need git have_command git
    need pkgconf have_command pkg-config
    need python3 have_command python3
}

needs_abi() {
    need abigail-tools have_command abidiff
    need 'clang-22|clang' have_llvm_tool clang
    need python3 have_command python3
}

needs_native() {
    need clang have_command clang
}

needs_aarch64() {
    need dpkg-dev have_command dpkg-source
    need gcc-aarch64-linux-gnu have_command aarch64-linux-gnu-gcc
    need libc6-dev-arm64-cross test -f /usr/aarch64-linux-gnu/include/stdlib.h
    need qemu-user have_command qemu-aarch64
}

needs_windows() {
    need dpkg-dev have_command dpkg-source
    need gcc-mingw-w64-x86-64-win32 have_command x86_64-w64-mingw32-gcc
    need wine have_command wine
    need wine64 test -f /usr/lib/wine/wine64
}

needs_clang-cl() {
    needs_windows
    need clang-tools have_command clang-cl clang-cl-14
    need llvm have_command llvm-lib llvm-lib-14
    need lld have_command lld-link lld-link-14
}

needs_wasm() {
    need dpkg-dev have_command dpkg-source
    need emscripten have_command emcc
    need nodejs have_command node
}

# Both succeed if any one of their arguments is there.
have_command() {
    local name
    for name; do command -v "$name" >/dev/null && return; done
    return 1
}

have_header() {
    local name
    for name; do
        printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$name" |
            "${CC:-cc}" -E -x c - >/dev/null 2>&1 && return
    done
    return 1
}

is_debian_like() {
    have_command apt-get && grep -Eqs '^ID(_LIKE)?=.*(debian|ubuntu)' /etc/os-release
}

# need PACKAGE PROBE...
# The probe comes first, so that a copy from elsewhere counts. With no compiler yet, every probe
# for a header fails, so dpkg has the last word.
need() {
    local package=$1
    shift
    if "$@" || [[ " ${missing[*]:-} " == *" $package "* ]]; then return; fi
    if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
        missing+=("$package")
    fi
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# Of "first|second", installs the first if this release has it.
apt_install() {
    local package names=()
    for package; do
        if [[ $package != *"|"* ]] || apt-get install --simulate "${package%|*}" >/dev/null 2>&1; then
            names+=("${package%|*}")
        else
            names+=("${package#*|}")
        fi
    done
    apt-get install --simulate "${names[@]}" >/dev/null 2>&1 &&
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -q --no-install-recommends "${names[@]}" >&2 </dev/null
}

# require GROUP...
require() {
    local group missing=()
    for group; do "needs_$group"; done
    if [ ${#missing[@]} -eq 0 ]; then return; fi

    local list="${missing[*]//|/ or }"
    is_debian_like || die "please install what Debian calls: $list"
    [ "$(id -u)" -eq 0 ] || have_command sudo || die "please install, as root: $list"
    say "installing $list"
    # Old package lists are no reason to settle for a second choice.
    if apt_install "${missing[@]%|*}"; then return; fi
    say "updating the package lists first"
    as_root apt-get update -q >&2 </dev/null || say "some package lists could not be updated"
    apt_install "${missing[@]}" || die "apt cannot install all of: $list"
}
