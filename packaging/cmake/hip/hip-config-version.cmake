# HIP 7 keeps the source interface of earlier releases, which is what projects ask for.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../../../include/hip/hip_version.h" _hip_parts
  REGEX "^#define HIP_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM _hip_parts REPLACE "^.* " "")
list(JOIN _hip_parts . PACKAGE_VERSION)

if(NOT PACKAGE_VERSION VERSION_LESS PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
