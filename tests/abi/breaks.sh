# shellcheck shell=bash disable=SC2154 # root comes from cmake/run.
# Part of cmake/run: breaks a copy of the tree in the ways that checks.sh guards against.

# expect caught CHECK WHAT COMPLAINT FILE SED-SCRIPT [FILE SED-SCRIPT...]
# expect passed CHECK WHAT FILE SED-SCRIPT [FILE SED-SCRIPT...]
# A check that fails without the complaint has not caught anything: the damage may be a syntax error.
expect() {
    local wanted=$1 name=$2 what=$3 got=caught complaint="" files=() file
    shift 3
    if [ "$wanted" = caught ]; then complaint=$1 && shift; fi
    for (( ; $# > 0; )); do
        files+=("$1")
        sed -zE -i "$2" "$copy/$1"
        if cmp -s "$copy/$1" "$root/$1"; then die "the script for '$what' no longer changes $1"; fi
        shift 2
    done
    case $name in
    assertions | record | headers) ;;
    *) build_shared "$copy" 2>"$copy/log" || die "'$what' does not build: see $copy/log" ;;
    esac
    if "abi_$name" "$copy" >"$copy/log" 2>&1; then
        got=passed
    elif ! grep -qF -- "$complaint" "$copy/log"; then
        got=failed
    fi
    printf '%-12s %-7s %s\n' "$name" "$got" "$what"
    [ "$got" = "$wanted" ] || die "that should have been $wanted: see $copy/log"
    for file in "${files[@]}"; do cp "$root/$file" "$copy/$file"; done
}

break_headers() {
    local vox=include/ashlar/vox.h
    expect caught assertions "a changed constant" "OPAQUE has changed" \
        $vox 's/(IMPORT_OPAQUE = 1 <<) 0/\1 1/'
    expect caught assertions "a lowered limit" "DEPTH has been lowered" \
        $vox 's/(MAX_VOX_DEPTH = 1 <<) 10/\1 9/'
    expect caught assertions "swapped fields" "first_material has changed" $vox "$swap_fields"
    expect caught assertions "a retyped field" "offset has changed" \
        $vox 's/int32_t offset/float offset/'
    expect caught assertions "a retyped parameter" "vox_get_material has changed" \
        $vox 's/uint32_t color,/int32_t color,/'
    expect caught assertions "a retyped typedef" "ashlar_up has changed" \
        include/ashlar/space.h 's/uint32_t ashlar_up/int32_t ashlar_up/'
    expect caught assertions "a frozen struct that grew" "ashlar_ray has changed its size" \
        include/ashlar/traversal.h 's/\} ashlar_ray;/double more; &/'
    expect caught assertions "a struct that is refused at its old size" "at a released size" \
        src/base/first_sizes.h 's/(ashlar_job_info = )/\18 + /'
    expect caught record "a new constant that is not recorded" "CONSTANT(MORE" \
        $vox 's/#endif/enum { MORE = 1 };\n&/'
    expect caught record "implicit padding" "-Wpadded" $vox 's/\} ashlar_vox_options;/char more; &/'
    expect caught record "a function with no comment" "ashlar_vox_destroy has no comment" \
        $vox 's|/\*\* Frees the scene[^/]*/||'
    expect caught record "a promise dropped with its constant" "CONSTANT(ASHLAR_VOX_IMPORT_OPAQUE" \
        $vox 's/VOX_IMPORT_OPAQUE =/OTHER =/' tests/abi/assertions.inc 's/VOX_IMPORT_OPAQUE/OTHER/'
    expect caught headers "a function moved to another header" "vox.h: ashlar_vox_destroy" \
        $vox 's/ASHLAR_API void ashlar_vox_destroy[^;]*;//' \
        include/ashlar/ashlar.h 's/#endif/ASHLAR_API void ashlar_vox_destroy(ashlar_vox *);\n&/'
}

break_library() {
    local vox=include/ashlar/vox.h code=src/base/version.c
    expect caught export_list "an exported internal" "> ashlari_more" \
        $code 's/$/ASHLAR_API int ashlari_more(void) { return 0; }/'
    expect caught export_list "a missing function" "< ashlar_version" \
        $code 's/ashlar_version/ashlari_version/'
    expect caught prefixes "a name with no prefix" "has no prefix: more" \
        $code 's/$/int more(void) { return 0; }/'
    expect caught globals "a static counter" "is writable: n" \
        $code 's/return /static int n; return ++n + /'
    expect caught imports "a call of abort" "version.c abort" \
        $code 's/return /void abort(void); abort(); &/'
    expect caught imports "malloc behind the allocator" "version.c malloc" \
        $code 's/return /void *malloc(size_t); return !malloc(1) + /'
    expect caught abidiff "swapped fields" "first_material' offset changed" $vox "$swap_fields"
    expect passed abidiff "a private struct that grew" src/world/state/world.h \
        's/struct ashlar_world \{/& int more;/'
    expect caught clients "swapped fields" "failed: " $vox "$swap_fields"
    expect caught clients "a struct that grew, and is refused at its old size" "failed: " \
        $vox 's/\} ashlar_vox_options;/uint64_t more; &/' \
        src/base/first_sizes.h 's/(ashlar_vox_options = )/\18 + /'
}

# What a later release may do must not be caught.
grow_every_struct() {
    local header edits=()
    local grow='s/(\{\n    uint32_t struct_size;[^}]*)\}/\1uint64_t more; }/g'
    for header in $(cd "$root" && grep -l 'uint32_t struct_size' include/ashlar/*.h); do
        edits+=("$header" "$grow")
    done
    expect passed assertions "every sized struct grown" "${edits[@]}"
    expect passed clients "every sized struct grown" "${edits[@]}"
}

abi_break_all() {
    local copy=$root/build/abi-breaks
    local swap_fields='s/(ashlar_material_id first_material;)(\s*)(uint16_t reserved;)/\3\2\1/'
    mkdir -p "$copy"
    (cd "$root" && rm -rf "${copy:?}"/{cmake,include,src,tests} &&
        cp -R CMakeLists.txt LICENSE README.md cmake docs include src tests "$copy")
    abi_check_all "$copy" 2>"$copy/log"
    break_headers
    break_library
    grow_every_struct
}
