# The language level, warnings and floating-point rules of one of our own targets.
function(ashlar_set_compile_options target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_compile_definitions(${target} PRIVATE $<$<BOOL:${ASHLAR_ASSERTIONS}>:ASHLAR_ASSERTIONS>)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${ASHLAR_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wshadow $<$<BOOL:${ASHLAR_WERROR}>:-Werror>)
  endif()

  if(CMAKE_C_COMPILER_ID MATCHES "Clang")
    # In C an enumerator is an int, and ours are plain constants.
    target_compile_options(${target} PRIVATE -Wno-enum-float-conversion)
  endif()

  # Fused or reordered arithmetic would give different answers on different machines.
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off)
  elseif(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    target_compile_options(${target} PRIVATE
      /fp:precise "/FI${PROJECT_SOURCE_DIR}/src/base/platform/no_contraction.h")
  else()
    # To clang-cl, /fp:precise allows contraction.
    target_compile_options(${target} PRIVATE /clang:-fno-fast-math /clang:-ffp-contract=off)
  endif()
endfunction()

# The stricter warnings that the library and the examples are held to.
function(ashlar_set_strict_warnings target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wconversion -Wpedantic -Wvla
      $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes -Wstrict-prototypes>)
  endif()
  if(CMAKE_C_COMPILER_ID MATCHES "Clang" AND NOT MSVC)
    # -Wconversion has turned it on again. The group keeps CMake from dropping it as a repeat.
    target_compile_options(${target} PRIVATE "SHELL:-Wconversion -Wno-enum-float-conversion")
  endif()
  if(MINGW)
    # Its isfinite() and isnan() convert to float in the branches that they do not take.
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
endfunction()
