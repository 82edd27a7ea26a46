# CMake loads this for enable_language(HIP), and links every HIP target with the one named here.
include("${CMAKE_CURRENT_LIST_DIR}/../hip/hip-config.cmake")

if(NOT TARGET hip-lang::device)
  # Global, because a target in any folder may link a library that has HIP sources.
  add_library(hip-lang::device SHARED IMPORTED GLOBAL)
  set_target_properties(hip-lang::device PROPERTIES
    IMPORTED_LOCATION "${hip_LIB_INSTALL_DIR}/libamdhip64.so.6"
    IMPORTED_SONAME libamdhip64.so.6
    INTERFACE_INCLUDE_DIRECTORIES "${hip_INCLUDE_DIR}"
    INTERFACE_COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__=1)
endif()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
