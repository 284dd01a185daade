# The builds of cmake/run, as an initial cache:
#
#   cmake -DASHLAR_BUILD=release -C cmake/Builds.cmake -B build/release

# Takes pairs of a variable and its value.
function(ashlar_choose)
  while(ARGN)
    list(POP_FRONT ARGN name value)
    set(${name} "${value}" CACHE STRING "" FORCE)
  endwhile()
endfunction()

# The tests with `flags` alone. No test runs the sandbox, so without SDL2 there is less to build.
function(ashlar_instrument flags)
  ashlar_choose(CMAKE_BUILD_TYPE None CMAKE_C_FLAGS "${flags}" ASHLAR_ASSERTIONS ON ASHLAR_TESTS ON
    ASHLAR_EXAMPLES ON CMAKE_DISABLE_FIND_PACKAGE_SDL2 ON)
endfunction()

# Sanitized code from Clang runs much faster than GCC's, and a second compiler has other warnings.
function(ashlar_sanitize optimization sanitizers)
  find_program(ASHLAR_CLANG NAMES clang-22 clang REQUIRED)
  find_program(ASHLAR_CLANGXX NAMES clang++-22 clang++ REQUIRED)
  set(flags "${optimization} -gline-tables-only -fno-omit-frame-pointer -fsanitize=${sanitizers}")
  ashlar_instrument("${flags}")
  ashlar_choose(CMAKE_C_COMPILER "${ASHLAR_CLANG}" CMAKE_CXX_COMPILER "${ASHLAR_CLANGXX}"
    CMAKE_CXX_FLAGS "${flags}")
endfunction()

# Finding uses of a stack frame after its return would move every frame to the heap.
set(memory_and_undefined
  "address,undefined -fno-sanitize-recover=all -fsanitize-address-use-after-return=never")

if(ASHLAR_BUILD STREQUAL "release") # The library as it ships.
  ashlar_choose(CMAKE_BUILD_TYPE Release ASHLAR_ASSERTIONS OFF ASHLAR_EXAMPLES ON ASHLAR_TESTS ON)
elseif(ASHLAR_BUILD STREQUAL "bench")
  ashlar_choose(CMAKE_BUILD_TYPE Release ASHLAR_ASSERTIONS OFF ASHLAR_EXAMPLES ON ASHLAR_TESTS OFF
    ASHLAR_BENCHMARKS ON ASHLAR_BENCH_OPENVDB ON)
elseif(ASHLAR_BUILD STREQUAL "test")
  ashlar_choose(ASHLAR_ASSERTIONS ON ASHLAR_EXAMPLES ON ASHLAR_TESTS ON)
elseif(ASHLAR_BUILD STREQUAL "sanitize")
  ashlar_sanitize(-O1 "${memory_and_undefined}")
elseif(ASHLAR_BUILD STREQUAL "threads") # Its two tests take less time than optimising would.
  ashlar_sanitize(-O0 thread)
  ashlar_choose(ASHLAR_EXAMPLES OFF)
elseif(ASHLAR_BUILD STREQUAL "coverage")
  ashlar_instrument(--coverage)
elseif(ASHLAR_BUILD STREQUAL "fuzz")
  ashlar_sanitize(-O1 "fuzzer-no-link,${memory_and_undefined}")
  ashlar_choose(ASHLAR_EXAMPLES OFF ASHLAR_FUZZERS ON)
elseif(ASHLAR_BUILD STREQUAL "shared") # With debug information, for the checks of the ABI.
  get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
  ashlar_choose(CMAKE_BUILD_TYPE Debug CMAKE_C_COMPILER gcc CMAKE_C_FLAGS "-ffile-prefix-map=${root}/="
    BUILD_SHARED_LIBS ON ASHLAR_EXAMPLES OFF ASHLAR_TESTS OFF)
elseif(ASHLAR_BUILD STREQUAL "lint") # The compile commands of every source, for clang-tidy.
  ashlar_choose(CMAKE_BUILD_TYPE None ASHLAR_ASSERTIONS ON ASHLAR_EXAMPLES ON ASHLAR_TESTS ON
    ASHLAR_BENCHMARKS ON ASHLAR_LINT ON ASHLAR_WERROR ON)
else()
  message(FATAL_ERROR "No such build: ${ASHLAR_BUILD}")
endif()
