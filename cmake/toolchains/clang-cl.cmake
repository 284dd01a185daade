# The library for Windows on x86-64, with clang-cl. Debian does not have Microsoft's headers, so
# MinGW-w64's stand in for them, and the code asks for nothing from Microsoft's C runtime.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER_TARGET x86_64-pc-windows-msvc)
find_program(CMAKE_C_COMPILER NAMES clang-cl clang-cl-14 REQUIRED)
set(CMAKE_C_FLAGS_INIT "-imsvc /usr/share/mingw-w64/include /clang:-fgnuc-version=12 /GS- /Zl")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
