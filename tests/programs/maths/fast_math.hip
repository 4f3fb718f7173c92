// A program's fast-math flags must not reach the library's own arithmetic, which they would ruin.
// FLAGS: -ffast-math -Wno-nan-infinity-disabled

#include "accuracy.h"

UNARY(exp, 8, 1, -4, 4, 0, false)
UNARY(log, 3, 1, 2, 1000, 0, false)
UNARY(sin, 0, 2, -3, 3, 0, false, 1e-6)
BINARY(pow, 16, 2, 1, 2, 4, false)
