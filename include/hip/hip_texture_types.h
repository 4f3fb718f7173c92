// Another name under which programs ask for the texture types.
#pragma once

#include <hip/texture_types.h>
