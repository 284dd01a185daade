# The static checks, as tests with the label `lint`. They need nothing built: clang-tidy reads this
# build's compile commands. If ASHLAR_LINT_FILES names some files, only their format and clang-tidy's
# findings in them are checked.
find_program(ASHLAR_CLANG_FORMAT NAMES clang-format-22 clang-format REQUIRED)
find_program(ASHLAR_CLANG_TIDY NAMES clang-tidy-22 clang-tidy REQUIRED)
find_program(ASHLAR_SHELLCHECK shellcheck REQUIRED)
find_program(ASHLAR_BLACK black REQUIRED)
find_program(ASHLAR_FLAKE8 flake8 REQUIRED)
enable_language(CXX)

function(ashlar_add_lint name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES LABELS lint TIMEOUT 900)
endfunction()

# Sets `out` to `files` and to each of `candidates` that includes one of them, directly or not.
# Matching by name alone may find too many, never too few.
function(ashlar_find_includers files candidates out)
  set(found ${files})
  while(files)
    list(REMOVE_ITEM candidates ${files})
    list(TRANSFORM files REPLACE ".*/" "")
    list(JOIN files "|" names)
    set(files "")
    foreach(candidate IN LISTS candidates)
      file(STRINGS "${candidate}" lines REGEX "^ *# *include *[\"<](.*/)?(${names})[\">]")
      if(lines)
        list(APPEND files "${candidate}")
      endif()
    endforeach()
    list(APPEND found ${files})
  endwhile()
  set(${out} ${found} PARENT_SCOPE)
endfunction()

# Headers and .inl files are checked through the sources that include them, since some compile no
# other way. Further arguments are for clang-tidy.
function(ashlar_add_tidy source)
  # The analyser starts only from functions of the source itself, unless it is told otherwise. A
  # kernel is the same code for each instruction set, so it is told for one of them.
  file(STRINGS "${source}" inlined REGEX "^#include \".*\\.inl\"")
  if(inlined AND NOT source MATCHES "_(baseline|portable)\\.c$")
    list(APPEND ARGN --extra-arg=-Xclang --extra-arg=-analyzer-opt-analyze-headers)
  endif()
  list(APPEND ARGN --extra-arg=-Xclang --extra-arg=-analyzer-config --extra-arg=-Xclang
    --extra-arg=max-nodes=${analyzer_steps})
  if(source MATCHES "_windows\\.c$")
    list(APPEND ARGN --extra-arg-before=--target=x86_64-w64-mingw32
      --extra-arg-before=-isystem/usr/share/mingw-w64/include)
  endif()
  ashlar_add_lint(tidy:${source}
    "${ASHLAR_CLANG_TIDY}" --quiet -p "${PROJECT_BINARY_DIR}" ${ARGN} "${source}")
  if(source MATCHES "\\.cpp$")
    # These take longest, so they start first.
    set_tests_properties(tidy:${source} PROPERTIES COST 1)
  endif()
endfunction()

file(GLOB_RECURSE code CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  examples/* include/* src/* tests/*)
list(FILTER code INCLUDE REGEX "\\.(c|cpp|h|inl)$")

# Nested loops over axes exhaust any budget of the path-sensitive analyser, so its time follows that
# budget. The whole tree gets a small one, and the files that are being worked on a larger one.
if(ASHLAR_LINT_FILES)
  set(analyzer_steps 30000)
  ashlar_add_lint(format "${ASHLAR_CLANG_FORMAT}" --dry-run --Werror ${ASHLAR_LINT_FILES})
  ashlar_find_includers("${ASHLAR_LINT_FILES}" "${code}" sources)
  list(JOIN ASHLAR_LINT_FILES "\"},{\"name\":\"/" names)
  set(filter "--line-filter=[{\"name\":\"/${names}\"}]")
else()
  set(analyzer_steps 4000)
  ashlar_add_lint(format "${ASHLAR_CLANG_FORMAT}" --dry-run --Werror ${code})
  ashlar_add_lint(layers "${CMAKE_COMMAND}" -P cmake/CheckLayers.cmake)
  ashlar_add_lint(shell "${ASHLAR_SHELLCHECK}" --external-sources --check-sourced
    .ci/run cmake/run tests/examples/tour tests/package/run)
  ashlar_add_lint(python_format "${ASHLAR_BLACK}" --check --diff --line-length 100 tests)
  # Black puts spaces in slices, which E203 forbids.
  ashlar_add_lint(python "${ASHLAR_FLAKE8}" --max-line-length 100 --extend-ignore E203 tests)

  # Each file on a compiler's command line is compiled alone.
  set(headers ${code})
  list(FILTER headers INCLUDE REGEX "^include/")
  set(flags -pedantic -Wall -Wextra -Werror -fsyntax-only -Iinclude)
  ashlar_add_lint(headers_as_c99 "${CMAKE_C_COMPILER}" -std=c99 ${flags} -x c-header ${headers})
  ashlar_add_lint(headers_as_c++11
    "${CMAKE_CXX_COMPILER}" -std=c++11 ${flags} -x c++-header ${headers})

  set(sources ${code})
  set(filter "")
endif()

list(FILTER sources INCLUDE REGEX "\\.(c|cpp)$")
if(NOT sources)
  message(FATAL_ERROR "No source file includes ${ASHLAR_LINT_FILES}")
endif()
foreach(source IN LISTS sources)
  ashlar_add_tidy(${source} ${filter})
endforeach()
