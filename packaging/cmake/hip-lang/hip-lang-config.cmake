# What CMake's enable_language(HIP) links HIP code with.

get_filename_component(_hip_lang_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
if(NOT TARGET hip-lang::device)
  add_library(hip-lang::device SHARED IMPORTED)
  set_target_properties(hip-lang::device PROPERTIES
    IMPORTED_LOCATION "${_hip_lang_prefix}/lib/libamdhip64.so.7"
    IMPORTED_SONAME libamdhip64.so.7)
endif()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
