// A name that programs include directly. What they want from it is in the header below.
#pragma once

#include <hip/hip_vector_types.h>
