# Defines ashlar::zstd, for the build and for the installed package alike. It stands for the target
# that ASHLAR_ZSTD_TARGET names, or else one that the project already has, or else the system's
# library. If there is none, it stays undefined.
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
    # Before 1.5.6, zstd's own build did not give its targets their headers.
    if(zstd_SOURCE_DIR AND EXISTS "${zstd_SOURCE_DIR}/../../lib/zstd.h")
      get_filename_component(headers "${zstd_SOURCE_DIR}/../../lib" ABSOLUTE)
    endif()
  else()
    find_path(ASHLAR_ZSTD_INCLUDE_DIR zstd.h)
    find_library(ASHLAR_ZSTD_LIBRARY NAMES zstd zstd_static libzstd_static)
    if(NOT ASHLAR_ZSTD_INCLUDE_DIR OR NOT ASHLAR_ZSTD_LIBRARY)
      return()
    endif()
    set(library "${ASHLAR_ZSTD_LIBRARY}")
    set(headers "${ASHLAR_ZSTD_INCLUDE_DIR}")
  endif()
  add_library(ashlar::zstd INTERFACE IMPORTED ${ARGN})
  set_target_properties(ashlar::zstd PROPERTIES
    INTERFACE_LINK_LIBRARIES "${library}" INTERFACE_INCLUDE_DIRECTORIES "${headers}")
endfunction()

set(ASHLAR_ZSTD_MISSING "Ashlar needs zstd 1.4.0 or later (Debian: libzstd-dev). Install it, or set \
ASHLAR_ZSTD_TARGET, or ASHLAR_ZSTD_INCLUDE_DIR and ASHLAR_ZSTD_LIBRARY.")
