# cmake -P cmake/CheckLayers.cmake
#
# A folder of src/ includes only itself and the folders before it in this list, so there are no
# cycles. It names them by their path from src/, and holds 25 files at most.
# The public headers, the examples and the benchmark include nothing from src/.
cmake_minimum_required(VERSION 3.21)

set(layers
  base/platform base base/simd
  grid/tree grid/chunk grid/material grid/overlay grid/snapshot grid/sky grid/read
  light
  surface surface/query
  mesh/buffers mesh/light mesh/blocks/kernel mesh/blocks mesh/lod mesh/smooth mesh
  ray/exact ray/kernel ray/smooth ray
  collide/narrow collide/obstacle collide/query collide/mover collide/collider
  nav/agent nav/tile nav/build nav/search nav/path nav
  world/derive world/state world/jobs world/dirty world/stream world/edit world/history world
  io/record io/codec io/delta io/store
  frozen
  import/vox import/voxelize)
set(max_files 25)
set(outsiders include examples tests/bench)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)

function(list_code folder out)
  file(GLOB_RECURSE files RELATIVE "${root}" "${root}/${folder}/*")
  list(FILTER files INCLUDE REGEX "\\.(c|cpp|h|inc|inl)$")
  if(NOT files)
    message(SEND_ERROR "${folder}/ has no code to check")
  endif()
  set(${out} "${files}" PARENT_SCOPE)
endfunction()

# Lists the names by which `file` includes files of src/, and where those are, from the root.
function(find_private_includes file out_names out_paths)
  set(directive "^[ \t]*#[ \t]*include[ \t]*[\"<]([^\">]+)[\">]")
  set(names "")
  set(paths "")
  cmake_path(GET file PARENT_PATH folder)
  file(STRINGS "${root}/${file}" lines REGEX "${directive}")
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "${directive}")
      continue() # The rest of a line that held a semicolon.
    endif()
    set(name "${CMAKE_MATCH_1}")
    foreach(base "${folder}" src include .)
      cmake_path(SET path NORMALIZE "${base}/${name}")
      if(EXISTS "${root}/${path}" AND NOT IS_DIRECTORY "${root}/${path}")
        if(path MATCHES "^src/")
          list(APPEND names "${name}")
          list(APPEND paths "${path}")
        endif()
        break()
      endif()
    endforeach()
  endforeach()
  set(${out_names} "${names}" PARENT_SCOPE)
  set(${out_paths} "${paths}" PARENT_SCOPE)
endfunction()

# The place of a file's folder in `layers`, or -1.
function(find_layer file out)
  string(REGEX REPLACE "^src/(.+)/[^/]+$" "\\1" folder "${file}")
  list(FIND layers "${folder}" index)
  set(${out} ${index} PARENT_SCOPE)
endfunction()

list_code(src files)
foreach(file IN LISTS files)
  find_layer("${file}" layer)
  if(layer EQUAL -1)
    message(SEND_ERROR "${file} is in no folder that cmake/CheckLayers.cmake lists")
    continue()
  endif()
  find_private_includes("${file}" names paths)
  foreach(name path IN ZIP_LISTS names paths)
    find_layer("${path}" included_layer)
    if(included_layer GREATER layer)
      message(SEND_ERROR "${file} includes ${name}, from a later layer")
    elseif(NOT path STREQUAL "src/${name}")
      message(SEND_ERROR "${file} includes ${name}: name it by its path from src/")
    endif()
  endforeach()
endforeach()

foreach(folder IN LISTS layers)
  file(GLOB files LIST_DIRECTORIES false "${root}/src/${folder}/*")
  list(LENGTH files count)
  if(count EQUAL 0 OR count GREATER max_files)
    message(SEND_ERROR "src/${folder}/ holds ${count} files, and should hold 1 to ${max_files}")
  endif()
endforeach()

foreach(folder IN LISTS outsiders)
  list_code("${folder}" files)
  foreach(file IN LISTS files)
    find_private_includes("${file}" names paths)
    foreach(path IN LISTS paths)
      message(SEND_ERROR "${file} includes ${path}, which is private")
    endforeach()
  endforeach()
endforeach()
