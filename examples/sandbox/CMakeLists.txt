find_package(SDL2 CONFIG QUIET)
set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL QUIET)
if(WIN32 OR CMAKE_CROSSCOMPILING OR NOT TARGET SDL2::SDL2 OR NOT TARGET OpenGL::GL
    OR NOT ASHLAR_STB_INCLUDE_DIR OR NOT ASHLAR_POOL OR NOT ASHLAR_STORE)
  message(STATUS "Skipping ashlar-sandbox: see docs/sandbox.md for what it needs")
  return()
endif()

# Each shader becomes the elements of a C array, in a file that is named after it.
foreach(text "${PROJECT_SOURCE_DIR}/include/ashlar/buffers.glsl" engine/textures.h
    engine/shaders/prelude.glsl engine/shaders/block.vert engine/shaders/block.frag
    engine/shaders/prop.vert engine/shaders/prop.frag engine/shaders/sky.vert engine/shaders/sky.frag)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${text}")
  file(READ "${text}" bytes HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
  get_filename_component(name "${text}" NAME)
  file(CONFIGURE OUTPUT "generated/${name}.inc" CONTENT "${bytes}0\n")
endforeach()

add_library(ashlar_sandbox_app STATIC
  app.c
  engine/gl.c
  engine/hud.c
  engine/meshes.c
  engine/renderer.c
  engine/shaders.c
  engine/vertex_input.c
  engine/voxels.c
  engine/window.c
  game/blocks.c
  game/body.c
  game/chunk_source.c
  game/creature.c
  game/creature_show.c
  game/dirty.c
  game/doors.c
  game/flow.c
  game/game.c
  game/hills.c
  game/landmarks.c
  game/player.c
  game/shots.c
  game/terrain.c
  game/tools.c
  game/weather.c)
target_include_directories(ashlar_sandbox_app SYSTEM PUBLIC "${ASHLAR_STB_INCLUDE_DIR}")
target_include_directories(ashlar_sandbox_app PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(ashlar_sandbox_app PUBLIC ashlar_example_common SDL2::SDL2 OpenGL::GL)
ashlar_configure_example(ashlar_sandbox_app)

add_executable(ashlar-sandbox main.c)
add_executable(ashlar-sandbox-tour
  tour/checks.c tour/formats.c tour/garden.c tour/hills.c tour/main.c tour/pictures.c tour/scene.c
  tour/tunnel.c tour/yard.c ../demo/picture.c)
foreach(program ashlar-sandbox ashlar-sandbox-tour)
  target_link_libraries(${program} PRIVATE ashlar_sandbox_app)
  ashlar_configure_example(${program})
endforeach()
