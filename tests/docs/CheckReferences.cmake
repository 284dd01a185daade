# cmake -P tests/docs/CheckReferences.cmake
#
# Every link, anchor, file of the repository and name of the API that the manual mentions exists,
# and some page links to every other.
cmake_minimum_required(VERSION 3.21)

cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../..")
file(GLOB_RECURSE pages RELATIVE "${root}" "${root}/docs/*.md")
set(unlinked ${pages})

file(GLOB definers "${root}/include/ashlar/*.h" "${root}/CMakeLists.txt" "${root}/cmake/*.cmake"
  "${root}/src/CMakeLists.txt" "${root}/include/ashlar/*.glsl")
set(definitions "")
foreach(file IN LISTS definers)
  file(READ "${file}" text)
  string(APPEND definitions "${text}")
endforeach()

# A page without its code blocks, and without the characters that CMake's lists treat specially.
function(read_prose page out)
  file(READ "${root}/${page}" text)
  string(ASCII 1 fence)
  string(REPLACE "```" "${fence}" text "\n${text}")
  string(REGEX REPLACE "${fence}[^${fence}]*${fence}" "" text "${text}")
  string(REPLACE "](" "<link>(" text "${text}")
  string(REGEX REPLACE "[][;]" "" text "${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# The anchors that GitHub gives a page's headings.
function(list_anchors page out)
  read_prose("${page}" prose)
  string(TOLOWER "${prose}" prose)
  string(REGEX MATCHALL "\n#+ [^\n]+" anchors "${prose}")
  list(TRANSFORM anchors REPLACE "\n#+ |[^a-z0-9_ -]" "")
  list(TRANSFORM anchors REPLACE " " "-")
  set(${out} "${anchors}" PARENT_SCOPE)
endfunction()

foreach(page README.md ${pages})
  read_prose("${page}" prose)
  cmake_path(GET page PARENT_PATH folder)

  string(REGEX MATCHALL "<link>\\([^):]+\\)" links "${prose}")
  foreach(link IN LISTS links)
    string(REGEX MATCH "\\(([^#)]*)#?([^)]*)" link "${link}")
    set(anchor "${CMAKE_MATCH_2}")
    set(target "${page}")
    if(CMAKE_MATCH_1)
      cmake_path(APPEND folder "${CMAKE_MATCH_1}" OUTPUT_VARIABLE target)
      cmake_path(NORMAL_PATH target)
      list(REMOVE_ITEM unlinked "${target}")
    endif()
    if(NOT EXISTS "${root}/${target}")
      message(SEND_ERROR "${page} links to ${target}, which does not exist")
    elseif(NOT anchor STREQUAL "")
      list_anchors("${target}" anchors)
      if(NOT anchor IN_LIST anchors)
        message(SEND_ERROR "${page} links to ${target}#${anchor}, which is no heading")
      endif()
    endif()
  endforeach()

  string(REGEX MATCHALL "`(cmake|examples|include|src|tests)/[a-z0-9_./-]*([A-Za-z]+\\.(cmake|txt))?`" files "${prose}")
  string(REPLACE "`" "" files "${files}")
  foreach(file IN LISTS files)
    if(NOT EXISTS "${root}/${file}")
      message(SEND_ERROR "${page} names ${file}, which does not exist")
    endif()
  endforeach()

  # A name that ends in an underscore stands for all that begin so.
  string(REGEX MATCHALL "(ashlar|ASHLAR)_[A-Za-z0-9_]+" names "${prose}")
  list(REMOVE_DUPLICATES names)
  foreach(name IN LISTS names)
    string(REGEX REPLACE "[^_]$" "\\0[^A-Za-z0-9_]" pattern "${name}")
    if(NOT definitions MATCHES "${pattern}")
      message(SEND_ERROR "${page} names ${name}, which does not exist")
    endif()
  endforeach()
endforeach()

foreach(page IN LISTS unlinked)
  message(SEND_ERROR "no page links to ${page}")
endforeach()
