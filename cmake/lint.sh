# shellcheck shell=bash disable=SC2154 # root and jobs come from cmake/run.
# Part of cmake/run: the static checks. All of them run, even after one has failed.

all_code() {
    find "$root/include" "$root/src" "$root/tests" "$root/examples" \
        -name '*.c' -o -name '*.cpp' -o -name '*.h' -o -name '*.inl' | sort
}

llvm_tool() {
    command -v "$1-14" || command -v "$1"
}

# Prints the files given, and all that include one of them, directly or not. Matching by name alone
# may find too many, never too few.
with_includers() {
    local found before="" names
    found=$(printf '%s\n' "$@" | sort -u)
    while [ "$found" != "$before" ]; do
        before=$found
        names=$(sed 's|.*/||; s|\.|\\.|g' <<<"$found" | paste -sd '|' -)
        found=$({
            echo "$before"
            all_code | tr '\n' '\0' |
                xargs -0 grep -lE "^ *# *include *[\"<](.*/)?($names)[\">]" || true
        } | sort -u)
    done
    echo "$found"
}

# Reads its files from standard input, as check_tidy does.
check_format() {
    tr '\n' '\0' | xargs -0 "$(llvm_tool clang-format)" --dry-run --Werror
}

# tidy_source COMMAND... FILE
# The report is held back until it is whole, so that parallel runs do not mix their lines.
tidy_source() {
    local report
    # The analyser skips what a header defines, which for a kernel is everything.
    case ${!#} in
    *_avx2.c | *_baseline.c | *_portable.c)
        set -- "$@" --extra-arg=-Xclang --extra-arg=-analyzer-opt-analyze-headers
        ;;
    *_windows.c)
        set -- "$@" --extra-arg-before=--target=x86_64-w64-mingw32 \
            --extra-arg-before=-isystem/usr/share/mingw-w64/include
        ;;
    esac
    report=$("$@" 2>&1) && return
    echo "$report"
    return 1
}

# check_tidy BUILD-DIRECTORY [CLANG-TIDY-ARGUMENT...]
# Headers are checked through the sources that include them, since some compile no other way.
check_tidy() {
    local sources
    sources=$(grep -E '\.(c|cpp)$') || die "no source file includes these headers"
    export -f tidy_source
    tr '\n' '\0' <<<"$sources" | xargs -0 -n 1 -P "$jobs" bash -c 'tidy_source "$@"' bash \
        "$(llvm_tool clang-tidy)" --quiet -p "$@"
}

# The strict warnings are for src/ and examples/. The rest gets its own through clang-tidy.
check_warnings() {
    if [ -f "$1/build.ninja" ]; then build "$1" examples/all; else build "$1"; fi
}

check_public_headers() {
    local header status=0
    local flags=(-pedantic -Wall -Wextra -Werror -fsyntax-only -I "$root/include")
    for header in "$root"/include/ashlar/*.h; do
        header="#include <ashlar/${header##*/}>"
        "${CC:-cc}" -std=c99 "${flags[@]}" -x c - <<<"$header" || status=1
        "${CXX:-c++}" -std=c++11 "${flags[@]}" -x c++ - <<<"$header" || status=1
    done
    return $status
}

# check NAME COMMAND...
check() {
    say "checking $1"
    "${@:2}" || failed+=" $1"
}

# lint_all BUILD-DIRECTORY
lint_all() {
    local failed=""
    check format check_format < <(all_code)
    check layers cmake -P "$root/cmake/CheckLayers.cmake"
    check headers check_public_headers
    check warnings check_warnings "$1"
    check tidy check_tidy "$1" < <(all_code)
    [ -z "$failed" ] || die "failed:$failed"
}

# lint_files BUILD-DIRECTORY FILE...
lint_files() {
    local directory=$1 failed="" file files=() filter=""
    for file in "${@:2}"; do
        [ -f "$file" ] || die "no such file: $file"
        file=$(cd "$(dirname "$file")" && pwd)/${file##*/}
        files+=("$file")
        filter+="{\"name\":\"${file#"$root"}\"},"
    done
    check format check_format < <(printf '%s\n' "${files[@]}")
    check tidy check_tidy "$directory" "--line-filter=[${filter%,}]" \
        < <(with_includers "${files[@]}")
    [ -z "$failed" ] || die "failed:$failed"
}
