/* The file system. Paths are UTF-8 on every platform. */
#ifndef C2D_LEVEL_PARSE_DISK_H
#define C2D_LEVEL_PARSE_DISK_H

#include "level/loader.h"

/* Reads a regular file, which must be in or below `root` unless that is NULL.
 *
 * It gives NULL or why the file cannot be read. A lack of memory or budget is also recorded in the
 * loader. In every case the caller frees what `out` holds. */
const char *c2d_read_disk_file(c2d_loader *loader, const char *path, const char *root,
                               c2d_bytes *out);

/* The path is the folder or lies below it, going by their text alone. Both are tidy. */
bool c2d_path_is_within(const char *path, const char *folder);

#endif
