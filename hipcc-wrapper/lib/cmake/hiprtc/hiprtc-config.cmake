# find_package(hiprtc), which gives hiprtc::hiprtc.
include("${CMAKE_CURRENT_LIST_DIR}/../hip/hip-config.cmake")

if(NOT TARGET hiprtc::hiprtc)
  add_library(hiprtc::hiprtc SHARED IMPORTED)
  set_target_properties(hiprtc::hiprtc PROPERTIES
    IMPORTED_LOCATION "${hip_LIB_INSTALL_DIR}/libhiprtc.so.6"
    IMPORTED_SONAME libhiprtc.so.6
    INTERFACE_INCLUDE_DIRECTORIES "${hip_INCLUDE_DIR}")
endif()
