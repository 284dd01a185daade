if(NOT MSVC)
  add_library(ashlar-abi-assertions OBJECT assertions.c)
  ashlar_set_compile_options(ashlar-abi-assertions)
  target_link_libraries(ashlar-abi-assertions PRIVATE ashlar::ashlar)
endif()

# The program that each release left behind, built against that release's headers.
foreach(release 1.0)
  add_executable(ashlar-client-${release} ${release}/client.c)
  ashlar_set_compile_options(ashlar-client-${release})
  target_include_directories(ashlar-client-${release} BEFORE PRIVATE ${release})
  target_link_libraries(ashlar-client-${release} PRIVATE ashlar::ashlar)
  add_test(NAME client_of_${release} COMMAND ashlar-client-${release} save-${release})
endforeach()
