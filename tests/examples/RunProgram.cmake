# Fails unless PROGRAM, given ARGUMENTS, exits with CODE and prints something that matches EXPECTED.
execute_process(COMMAND "${PROGRAM}" ${ARGUMENTS}
  RESULT_VARIABLE code OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT code STREQUAL CODE OR NOT output MATCHES "${EXPECTED}")
  message(FATAL_ERROR "Expected exit code ${CODE} and \"${EXPECTED}\", but got ${code} and:\n${output}")
endif()
