# Fails unless PROGRAM, which CASE names, finds on one run what it saved on the one before.
cmake_minimum_required(VERSION 3.21)
file(REMOVE_RECURSE "${CASE}")
file(MAKE_DIRECTORY "${CASE}")

# Sets `found` to what the program prints that matches `expected`.
function(run expected)
  execute_process(COMMAND "${PROGRAM}" ${ARGN} WORKING_DIRECTORY "${CASE}"
    RESULT_VARIABLE code OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT code EQUAL 0 OR NOT output MATCHES "${expected}")
    message(FATAL_ERROR "Expected \"${expected}\", but got exit code ${code} and:\n${output}")
  endif()
  set(found "${CMAKE_MATCH_0}" PARENT_SCOPE)
endfunction()

if(CASE MATCHES "^demo")
  run("hash [0-9a-f]+\n" --save world -o saved.png --width 64)
  run("${found}" --open world -o opened.png --width 64)
  file(SHA256 "${CASE}/saved.png" saved)
  file(SHA256 "${CASE}/opened.png" opened)
  if(NOT saved STREQUAL opened)
    message(FATAL_ERROR "The world that was opened looks different")
  endif()
else()
  foreach(height 1 2 3)
    string(REPEAT " ${height}" 8 heights)
    run("heights:${heights}\n" world.db)
  endforeach()
endif()
