enable_language(CXX)

add_executable(ashlar-growth
  copies.cpp crowds.cpp main.cpp meter.cpp scenes.cpp ../bench/scene.cpp ../bench/world.cpp)
target_include_directories(ashlar-growth PRIVATE ../bench)
target_link_libraries(ashlar-growth PRIVATE ashlar::ashlar)
ashlar_set_compile_options(ashlar-growth)
set_target_properties(ashlar-growth PROPERTIES
  CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
