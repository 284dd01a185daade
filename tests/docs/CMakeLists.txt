# The C blocks of each page are compiled together, as one file. A page with a main() is listed here,
# and is also run.
set(programs README getting-started diagnosing)

file(GLOB_RECURSE pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
list(APPEND pages "${PROJECT_SOURCE_DIR}/README.md")

function(ashlar_configure_page_code target)
  ashlar_set_compile_options(${target})
  target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
  target_link_libraries(${target} PRIVATE ashlar::ashlar)
endfunction()

add_library(ashlar-docs-snippets OBJECT)
ashlar_configure_page_code(ashlar-docs-snippets)

foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${page}")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${path}.c")
  if(name IN_LIST programs)
    set(is_program ON)
    add_executable(docs_${name} "${source}")
    ashlar_configure_page_code(docs_${name})
    set_target_properties(docs_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    add_test(NAME docs_${name} COMMAND "${CMAKE_COMMAND}" "-DPAGE=${page}"
      "-DPROGRAM=$<TARGET_FILE:docs_${name}>" -P "${CMAKE_CURRENT_SOURCE_DIR}/RunPage.cmake")
    ashlar_label_test(docs_${name} .)
  else()
    set(is_program OFF)
    target_sources(ashlar-docs-snippets PRIVATE "${source}")
  endif()
  add_custom_command(OUTPUT "${source}" DEPENDS "${page}" ExtractCode.cmake VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DPAGE=${page}" "-DSOURCE=${source}" -DIS_PROGRAM=${is_program}
      -P "${CMAKE_CURRENT_SOURCE_DIR}/ExtractCode.cmake")
endforeach()

add_test(NAME docs_references COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckReferences.cmake")
ashlar_label_test(docs_references .)

if(ASHLAR_STORE)
  ashlar_add_test(test_figures test_figures.c)
  target_link_libraries(test_figures PRIVATE ashlar-test-host ashlar-test-saving)
endif()
