/* Growable structs: those that begin with their own size as a uint32_t. */
#ifndef C2D_BASE_OPTIONS_H
#define C2D_BASE_OPTIONS_H

#include <collide2d/base.h>

/* The body of an `_init` call: copies as much of `defaults` as fits in `size` bytes, zeroes any
 * more, and stores the size. */
bool c2d_options_init(const char *function, void *options, size_t size, const void *defaults,
                      size_t known_size);

/* Overlays the caller's struct, which may be NULL, on `known`, which holds the defaults. A longer
 * struct is accepted only if its unknown tail is zero. */
bool c2d_options_read(const char *function, const char *name, const void *options, void *known,
                      size_t known_size);

/* Checks the size of a struct that c2d_options_write() is going to fill. NULL passes. */
bool c2d_options_check_size(const char *function, const char *name, const void *options);

/* Copies to the caller's struct the fields that both know, keeping its size. NULL is ignored. */
void c2d_options_write(void *options, const void *known, size_t known_size);

#endif
