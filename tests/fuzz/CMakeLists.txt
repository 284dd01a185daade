# Every build replays each target's seeds and the inputs in found/TARGET, which once failed it.
function(ashlar_add_fuzzer name)
  add_library(ashlar-fuzz-${name} OBJECT fuzz_${name}.c ${ARGN})
  ashlar_set_compile_options(ashlar-fuzz-${name})
  target_link_libraries(ashlar-fuzz-${name} PUBLIC ashlar-test-support)

  ashlar_add_test(test_fuzz_${name} replay.c)
  target_link_libraries(test_fuzz_${name} PRIVATE ashlar-fuzz-${name})
  file(GLOB inputs CONFIGURE_DEPENDS found/${name}/*)
  if(inputs)
    add_test(NAME test_fuzz_${name}_found COMMAND test_fuzz_${name} ${inputs})
  endif()

  if(ASHLAR_FUZZERS)
    add_executable(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE ashlar-fuzz-${name})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endif()
endfunction()

ashlar_add_fuzzer(codec records.c)
ashlar_add_fuzzer(delta records.c ../io/replica.c)
ashlar_add_fuzzer(frozen)
ashlar_add_fuzzer(vox ../io/vox_builder.c)
if(ASHLAR_STORE)
  ashlar_add_fuzzer(manifest records.c)
  target_link_libraries(ashlar-fuzz-manifest PUBLIC ashlar-test-saving)
endif()

# No target derives anything, and with instrumentation these kernels take many minutes to compile.
if(ASHLAR_FUZZERS)
  file(GLOB unreached "${PROJECT_SOURCE_DIR}/src/mesh/*.c" "${PROJECT_SOURCE_DIR}/src/nav/*.c"
    "${PROJECT_SOURCE_DIR}/src/collide/*.c")
  set_property(SOURCE ${unreached} TARGET_DIRECTORY ashlar APPEND PROPERTY COMPILE_OPTIONS
    -fno-sanitize=all -O0 -g0)
endif()
