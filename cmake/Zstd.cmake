# Whether `library`, a target or a path, is known to be static.
function(ashlar_is_static library out)
  set(result NO)
  if(TARGET "${library}")
    get_target_property(type ${library} TYPE)
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      set(result YES)
    elseif(type STREQUAL "INTERFACE_LIBRARY")
      get_target_property(wrapped ${library} INTERFACE_LINK_LIBRARIES)
      list(GET wrapped 0 wrapped)
      ashlar_is_static("${wrapped}" result)
    endif()
  elseif(library MATCHES "(zstd|_static)\\.a$|_static\\.lib$")
    set(result YES)
  endif()
  set(${out} ${result} PARENT_SCOPE)
endfunction()

# The system's zstd, static if possible.
function(ashlar_find_system_zstd out_library out_is_static)
  find_library(ASHLAR_ZSTD_SYSTEM_LIBRARY NAMES zstd zstd_static libzstd_static)
  set(library "${ASHLAR_ZSTD_SYSTEM_LIBRARY}")
  ashlar_is_static("${library}" is_static)
  if(library AND NOT is_static)
    # An archive from another folder might be of another version.
    get_filename_component(folder "${library}" DIRECTORY)
    find_library(ASHLAR_ZSTD_SYSTEM_ARCHIVE NAMES zstd_static libzstd_static libzstd.a
      PATHS "${folder}" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
    set(archive "${ASHLAR_ZSTD_SYSTEM_ARCHIVE}")
    if(archive AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
      # A distribution's archive is seldom position-independent, so a plug-in cannot take it. It may
      # have been built with zstd's worker threads.
      set(is_executable "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
      set(library "$<IF:${is_executable},${archive},${library}>" "$<${is_executable}:-pthread>")
      set(is_static IN_EXECUTABLES)
    elseif(archive)
      set(library "${archive}")
      set(is_static YES)
    endif()
  endif()
  set(${out_library} "${library}" PARENT_SCOPE)
  set(${out_is_static} ${is_static} PARENT_SCOPE)
endfunction()

# Defines ashlar::zstd, for the build and for the installed package alike. It stands for the target
# that ASHLAR_ZSTD_TARGET names, or else one that the project already has, or else the system's
# library. If there is none, it stays undefined. Its property INTERFACE_ASHLAR_IS_STATIC is YES, NO
# or IN_EXECUTABLES.
function(ashlar_find_zstd)
  if(TARGET ashlar::zstd)
    return()
  endif()
  set(candidates zstd::libzstd zstd::libzstd_static zstd::libzstd_shared
    libzstd libzstd_static libzstd_shared zstd::zstd zstd)
  foreach(candidate IN LISTS candidates)
    if(NOT ASHLAR_ZSTD_TARGET AND TARGET ${candidate})
      get_target_property(type ${candidate} TYPE)
      if(type MATCHES "_LIBRARY$")
        set(ASHLAR_ZSTD_TARGET ${candidate})
      endif()
    endif()
  endforeach()

  set(headers "")
  if(ASHLAR_ZSTD_TARGET)
    set(library ${ASHLAR_ZSTD_TARGET})
    ashlar_is_static(${library} is_static)
    # Before 1.5.6, zstd's own build did not give its targets their headers.
    if(zstd_SOURCE_DIR AND EXISTS "${zstd_SOURCE_DIR}/../../lib/zstd.h")
      get_filename_component(headers "${zstd_SOURCE_DIR}/../../lib" ABSOLUTE)
    endif()
  else()
    find_path(ASHLAR_ZSTD_INCLUDE_DIR zstd.h)
    if(ASHLAR_ZSTD_LIBRARY)
      set(library "${ASHLAR_ZSTD_LIBRARY}")
      ashlar_is_static("${library}" is_static)
    else()
      ashlar_find_system_zstd(library is_static)
    endif()
    if(NOT ASHLAR_ZSTD_INCLUDE_DIR OR NOT library)
      return()
    endif()
    set(headers "${ASHLAR_ZSTD_INCLUDE_DIR}")
  endif()
  add_library(ashlar::zstd INTERFACE IMPORTED ${ARGN})
  set_target_properties(ashlar::zstd PROPERTIES
    INTERFACE_LINK_LIBRARIES "${library}" INTERFACE_INCLUDE_DIRECTORIES "${headers}"
    INTERFACE_ASHLAR_IS_STATIC ${is_static})
endfunction()

set(ASHLAR_ZSTD_MISSING "Ashlar needs zstd 1.4.0 or later (Debian: libzstd-dev). Install it, or set \
ASHLAR_ZSTD_TARGET, or ASHLAR_ZSTD_INCLUDE_DIR and ASHLAR_ZSTD_LIBRARY.")
