# shellcheck shell=bash disable=SC2154 # root and jobs come from cmake/run.
# Part of cmake/run: the static checks. All of them run, even after one has failed.

all_code() {
    find "$root/include" "$root/src" "$root/tests" "$root/examples" \
        -name '*.c' -o -name '*.cpp' -o -name '*.h' | sort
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

# These two read their files from standard input.
check_format() {
    tr '\n' '\0' | xargs -0 "$(llvm_tool clang-format)" --dry-run --Werror
}

# check_tidy BUILD-DIRECTORY [CLANG-TIDY-ARGUMENT...]
# Headers are checked through the sources that include them, since some compile no other way. Each
# report is held back until it is whole, so that parallel runs do not mix their lines.
check_tidy() {
    local sources
    sources=$(grep -E '\.(c|cpp)$') || { say "no source file includes these headers"; return 1; }
    # shellcheck disable=SC2016
    tr '\n' '\0' <<<"$sources" | xargs -0 -n 1 -P "$jobs" \
        sh -c 'report=$("$@" 2>&1) || { printf "%s\n" "$report"; exit 1; }' sh \
        "$(llvm_tool clang-tidy)" --quiet -p "$@"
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
    check warnings build "$1"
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
