# Fails unless PROGRAM succeeds, and prints exactly what a text block of PAGE shows.
execute_process(COMMAND "${PROGRAM}" RESULT_VARIABLE code OUTPUT_VARIABLE output ERROR_VARIABLE output)
file(READ "${PAGE}" page)
string(FIND "${page}" "```text\n${output}```" place)
if(NOT code STREQUAL 0 OR place EQUAL -1)
  message(FATAL_ERROR "Expected exit code 0 and a text block of ${PAGE}, but got ${code} and:\n${output}")
endif()
