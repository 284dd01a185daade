# Install rules, the files for find_package and pkg-config, and CPack's archive. All of them can be
# moved to another prefix.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

get_target_property(ashlar_type ashlar TYPE)
set(ashlar_uses_threads 0)
if(ASHLAR_POOL AND NOT WIN32)
  set(ashlar_uses_threads 1)
endif()

install(TARGETS ashlar EXPORT ashlarTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/ashlar" TYPE INCLUDE)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" "${PROJECT_SOURCE_DIR}/README.md"
  DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/ashlar")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/ashlar")

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/ashlar")
configure_file("${CMAKE_CURRENT_LIST_DIR}/ashlarConfig.cmake.in" ashlarConfig.cmake @ONLY)
# Every release runs the programs of every earlier one.
write_basic_package_version_file(ashlarConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT ashlarTargets NAMESPACE ashlar:: DESTINATION "${package_dir}")
install(FILES
  "${PROJECT_BINARY_DIR}/ashlarConfig.cmake"
  "${PROJECT_BINARY_DIR}/ashlarConfigVersion.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/Zstd.cmake"
  DESTINATION "${package_dir}")

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX
  BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" OUTPUT_VARIABLE pc_to_prefix)
cmake_path(APPEND pc_libdir "\${prefix}" "${CMAKE_INSTALL_LIBDIR}")
cmake_path(APPEND pc_includedir "\${prefix}" "${CMAKE_INSTALL_INCLUDEDIR}")
if(ashlar_type STREQUAL "STATIC_LIBRARY")
  # Not private: with no shared library beside it, nobody should have to pass --static.
  set(pc_requires "Requires: libzstd >= 1.4.0")
  if(UNIX)
    string(APPEND pc_libs " -lm")
  endif()
  if(ashlar_uses_threads)
    string(APPEND pc_libs " -pthread")
  endif()
else()
  set(pc_cflags " -DASHLAR_SHARED")
endif()
configure_file("${CMAKE_CURRENT_LIST_DIR}/ashlar.pc.in" ashlar.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/ashlar.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  endif()
  set(CPACK_PACKAGE_FILE_NAME
    "ashlar-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "/build/")
  include(CPack)
endif()
