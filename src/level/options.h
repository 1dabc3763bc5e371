/* Reading the options of a load. */
#ifndef C2D_LEVEL_OPTIONS_H
#define C2D_LEVEL_OPTIONS_H

#include "level/loader.h"

/* Checks the caller's options, which may be NULL, and fills them out with the defaults. */
bool c2d_level_options_read(const char *function, const c2d_level_options *given,
                            c2d_level_options *out);

#endif
