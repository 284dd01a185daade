function(ashlar_configure_example target)
  ashlar_set_compile_options(${target})
  ashlar_set_strict_warnings(${target})
  if(MSVC)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  endif()
  # On Windows, a manifest makes arguments and paths UTF-8. MinGW takes one only as a resource.
  get_target_property(type ${target} TYPE)
  if(WIN32 AND type STREQUAL "EXECUTABLE")
    target_sources(${target} PRIVATE
      "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/common/utf8.$<IF:$<BOOL:${MINGW}>,rc,manifest>")
  endif()
endfunction()

add_executable(ashlar-hello hello.c)
target_link_libraries(ashlar-hello PRIVATE ashlar::ashlar)
ashlar_configure_example(ashlar-hello)

add_library(ashlar_example_common STATIC common/fail.c common/file.c common/gltf.c common/output.c
  common/word.c)
target_include_directories(ashlar_example_common PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(ashlar_example_common PUBLIC ashlar::ashlar $<$<BOOL:${UNIX}>:m>)
ashlar_configure_example(ashlar_example_common)

find_package(ICU QUIET COMPONENTS uc data)
if(ICU_FOUND)
  add_library(ashlar_example_text STATIC common/text.c)
  target_link_libraries(ashlar_example_text PUBLIC ashlar_example_common PRIVATE ICU::uc ICU::data)
  ashlar_configure_example(ashlar_example_text)

  # A library, so that tests can run scripts in their own process.
  add_library(ashlar_replay_verbs STATIC
    replay/arguments.c
    replay/edits.c
    replay/light.c
    replay/meshes.c
    replay/paths.c
    replay/rays.c
    replay/script.c
    replay/sweeps.c
    replay/vox.c)
  target_link_libraries(ashlar_replay_verbs PUBLIC ashlar_example_text)
  ashlar_configure_example(ashlar_replay_verbs)

  add_executable(ashlar-replay replay/main.c)
  target_link_libraries(ashlar-replay PRIVATE ashlar_replay_verbs)
  ashlar_configure_example(ashlar-replay)
else()
  message(STATUS "Skipping ashlar-replay: ICU was not found (Debian: libicu-dev)")
endif()

# Assimp's own CMake package works only in a project that enables C++.
find_path(ASHLAR_ASSIMP_INCLUDE_DIR assimp/cimport.h)
find_library(ASHLAR_ASSIMP_LIBRARY assimp)
if(ASHLAR_ASSIMP_INCLUDE_DIR AND ASHLAR_ASSIMP_LIBRARY AND ICU_FOUND)
  add_library(ashlar_example_model STATIC common/model.c common/model_guards.c common/polygon.c)
  target_include_directories(ashlar_example_model SYSTEM PRIVATE "${ASHLAR_ASSIMP_INCLUDE_DIR}")
  target_link_libraries(ashlar_example_model
    PUBLIC ashlar_example_text PRIVATE "${ASHLAR_ASSIMP_LIBRARY}")
  ashlar_configure_example(ashlar_example_model)
endif()

find_package(SQLite3 QUIET)
if(SQLite3_FOUND)
  add_executable(ashlar-sqlite sqlite/database.c sqlite/main.c)
  target_link_libraries(ashlar-sqlite PRIVATE ashlar_example_common SQLite::SQLite3)
  ashlar_configure_example(ashlar-sqlite)
else()
  message(STATUS "Skipping ashlar-sqlite: SQLite was not found (Debian: libsqlite3-dev)")
endif()

find_path(ASHLAR_STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb)
if(ASHLAR_STB_INCLUDE_DIR)
  add_executable(ashlar-demo
    demo/camera.c
    demo/crater.c
    demo/draw.c
    demo/landscape.c
    demo/main.c
    demo/options.c
    demo/picture.c
    demo/render.c
    demo/report.c
    demo/route.c
    demo/saving.c
    demo/scene.c
    demo/walk.c
    demo/walker.c)
  target_include_directories(ashlar-demo SYSTEM PRIVATE "${ASHLAR_STB_INCLUDE_DIR}")
  target_link_libraries(ashlar-demo PRIVATE ashlar_example_common)
  if(TARGET ashlar_example_model)
    target_sources(ashlar-demo PRIVATE demo/model_scene.c)
    target_link_libraries(ashlar-demo PRIVATE ashlar_example_model)
  else()
    target_sources(ashlar-demo PRIVATE demo/model_scene_absent.c)
    message(STATUS
      "Building ashlar-demo without meshes: they need Assimp and ICU (Debian: libassimp-dev libicu-dev)")
  endif()
  ashlar_configure_example(ashlar-demo)
else()
  message(STATUS "Skipping ashlar-demo: stb_image_write.h was not found (Debian: libstb-dev)")
endif()

find_package(Threads QUIET)
if(CMAKE_USE_PTHREADS_INIT AND NOT EMSCRIPTEN)
  add_executable(ashlar-jobs jobs.c)
  target_link_libraries(ashlar-jobs PRIVATE ashlar::ashlar Threads::Threads)
  ashlar_configure_example(ashlar-jobs)
endif()

add_subdirectory(bullet)
add_subdirectory(sandbox)
