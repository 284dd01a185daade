# Compiles the SIMD kernels once for each instruction set. See src/base/simd/dispatch.h.
include(CheckCCompilerFlag)
include(CheckCSourceCompiles)

# Sets `out` to the flags for the AVX2 kernels, as one string, or to nothing if there are none. Only
# those files may use the instructions, and they run only where the processor has them.
function(ashlar_find_avx2_flags out)
  set(flags -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)
  if(APPLE AND CMAKE_C_COMPILER_ID MATCHES "Clang")
    # One command may compile for several architectures. For the others the files are empty.
    list(TRANSFORM flags PREPEND "-Xarch_x86_64 ")
    list(APPEND flags -Wno-unused-command-line-argument)
  else()
    set(CMAKE_REQUIRED_INCLUDES "${PROJECT_SOURCE_DIR}/src")
    check_c_source_compiles("
      #include \"base/platform/compiler.h\"
      #ifndef ASHLARI_X64
      #error
      #endif
      int main(void) { return 0; }" ASHLAR_TARGETS_X64)
    if(NOT ASHLAR_TARGETS_X64)
      set(flags "")
    elseif(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
      set(flags /arch:AVX2)
    endif()
  endif()
  list(JOIN flags " " flags)
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# On Windows, GCC spills AVX registers with aligned moves to a stack that it has not aligned (GCC bug
# 54412). Binutils 2.38 and later can make those moves unaligned; with an older one, AVX2 is left out.
function(ashlar_avoid_aligned_spills target)
  check_c_compiler_flag(-Wa,-muse-unaligned-vector-move ASHLAR_HAS_UNALIGNED_MOVES)
  if(ASHLAR_HAS_UNALIGNED_MOVES)
    # For every file, since a parent may turn AVX on for all. Link-time optimisation would assemble
    # them again without the option.
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move -fno-lto)
  else()
    message(STATUS "Ashlar's AVX2 kernels need binutils 2.38 with this compiler: they are left out")
    target_compile_definitions(${target} PRIVATE ASHLAR_NO_AVX2)
  endif()
endfunction()

# Each further argument is a kernel's path, without "_avx2.c", "_baseline.c" or "_portable.c".
function(ashlar_add_kernels target)
  ashlar_find_avx2_flags(avx2_flags)
  if(avx2_flags AND (WIN32 OR CYGWIN) AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    ashlar_avoid_aligned_spills(${target})
  endif()
  foreach(kernel IN LISTS ARGN)
    target_sources(${target} PRIVATE ${kernel}_baseline.c ${kernel}_portable.c)
    if(avx2_flags)
      target_sources(${target} PRIVATE ${kernel}_avx2.c)
      set_source_files_properties(${kernel}_avx2.c PROPERTIES COMPILE_FLAGS "${avx2_flags}")
    endif()
  endforeach()
endfunction()
