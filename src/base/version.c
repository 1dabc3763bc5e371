/* The version of the library that is linked. */
#include <collide2d/base.h>

const char *c2d_version(void) { return C2D_VERSION_TEXT; }
