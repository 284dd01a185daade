# shellcheck shell=bash disable=SC2154 # root comes from cmake/run.
# Part of cmake/run: the checks that hold each release's ABI. docs/compatibility.md explains them.
# Each takes a source tree, in whose build/shared there is a shared library with debug information.

build_shared() {
    root=$1 configure_build shared
    build "$1/build/shared" ashlar
}

# none_of MESSAGE: fails if its input has any lines, and prints them.
none_of() {
    ! sed "s|^|$1: |" | grep .
}

abi_objects() {
    find "$1/build/shared/src" -name '*.o'
}

abi_exports() {
    nm -D --defined-only --format=just-symbols "$1/build/shared/src/libashlar.so" | LC_ALL=C sort
}

abi_assertions() {
    gcc -std=c17 -fsyntax-only -I "$1/include" -I "$1/src" "$1/tests/abi/assertions.c"
}

# The assertions leave out nothing that the headers have now, or had in any release.
abi_record() {
    local headers described
    for headers in "$1/include" "$1"/tests/abi/*.*/; do
        described=$("$1/tests/abi/describe.py" "$headers") || return
        { grep -vxFf "$1/tests/abi/assertions.inc" <<<"$described" || true; } |
            none_of "not in assertions.inc" || return
    done
}

# names_in HEADER: the public names that a program gets by including it.
names_in() {
    gcc -std=c99 -E -P -dD "$1" | grep -oiE '\bashlar_\w+' | grep -v '^ASHLAR_\w*_H$' | sort -u
}

# A program may include one header alone, so nothing moves out of its reach.
abi_headers() {
    local header old new
    for header in "$1"/tests/abi/*.*/ashlar/*.h; do
        old=$(names_in "$header") && new=$(names_in "$1/include/ashlar/${header##*/}") || return
        comm -23 <(echo "$old") <(echo "$new") | none_of "no longer in ${header##*/}" || return
    done
}

abi_export_list() {
    diff "$1/tests/abi/exports.txt" <(abi_exports "$1") &&
        diff "$1/tests/abi/exports.txt" \
            <(sed -nE 's/^FUNCTION\((\w+).*/\1/p' "$1/tests/abi/assertions.inc" | LC_ALL=C sort)
}

abi_prefixes() {
    abi_objects "$1" | xargs -d '\n' nm -g --defined-only --format=just-symbols |
        sed -E '/^ashlari?_|:$|^$/d' | none_of "has no prefix"
}

# Constant tables of pointers lie in .data.rel.ro, which is read-only once loaded.
abi_globals() {
    abi_objects "$1" | xargs -d '\n' nm --defined-only --format=sysv |
        awk -F '|' '$7 ~ /^(\.t?(data|bss)|\*COM)/ && $7 !~ /rel\.ro/ { print $1 }' |
        none_of "is writable"
}

abi_imports() {
    abi_objects "$1" | xargs -d '\n' nm -A -u | awk '
        function matches(text, pattern) {
            gsub(/\*/, ".*", pattern)
            return text ~ "^" pattern "$"
        }
        NR == FNR { if (!/^#/) for (i = 2; i <= NF; i++) { file[++n] = $1; name[n] = $i }; next }
        $NF !~ /^ashlari?_/ {
            object = $0
            gsub(/.*\/|\.o:.*/, "", object)
            for (i = 1; i <= n; i++) if (matches(object, file[i]) && matches($NF, name[i])) next
            print object, $NF
        }' "$1/tests/abi/imports.txt" - | none_of "unexpected import"
}

abi_dump() {
    abidw --suppressions "$1/tests/abi/private.supp" --drop-undefined-syms --no-show-locs \
        --no-corpus-path --no-comp-dir-path --no-elf-needed --no-architecture \
        --exported-interfaces-only --type-id-style hash "$1/build/shared/src/libashlar.so"
}

abi_abidiff() {
    abi_dump "$1" >"$1/build/shared/current.abi" &&
        abidiff --no-default-suppression --no-added-syms "$1/tests/abi/baseline.abi" \
            "$1/build/shared/current.abi"
}

abi_clients() {
    local release library=$1/build/shared/src
    for release in "$1"/tests/abi/*.*/; do
        gcc -std=c99 -I "$release" "$release/client.c" -L "$library" -lashlar -o "$library/client" &&
            LD_LIBRARY_PATH=$library "$library/client" "$library/save" || return
    done
}

abi_check_all() {
    local name failed=""
    build_shared "$1"
    for name in assertions record headers export_list prefixes globals imports abidiff clients; do
        say "checking $name"
        "abi_$name" "$1" || failed+=" $name"
    done
    [ -z "$failed" ] || die "failed:$failed"
}

# Adds what is new in the headers to the promises. It refuses if an old one is broken.
abi_add_to_record() {
    local added
    abi_assertions "$1"
    build_shared "$1"
    added=$("$1/tests/abi/describe.py" "$1/include")
    added=$(grep -vxFf "$1/tests/abi/assertions.inc" <<<"$added") &&
        echo "$added" >>"$1/tests/abi/assertions.inc"
    abi_exports "$1" >"$1/tests/abi/exports.txt"
    abi_dump "$1" >"$1/tests/abi/baseline.abi"
}
