/* The shapes of a saved world. They are numbered from 1, and each comes after those that it holds.
 * A record is what the shape was made from, so loading one is a call to its constructor. */
#ifndef C2D_WORLD_SAVE_SHAPES_H
#define C2D_WORLD_SAVE_SHAPES_H

#include "world/save/words.h"

#include <collide2d/shape.h>

/* Memory that is used again for each shape. */
typedef struct c2d_save_buffer {
    void *bytes;
    size_t capacity;
} c2d_save_buffer;

/* Gives room for `count` items, or NULL with a report against `function`. */
void *c2d_save_buffer_reserve(const char *function, c2d_save_buffer *buffer, size_t count,
                              size_t item_size);

typedef struct c2d_shape_writer {
    const char *function;
    c2d_save_writer *out;
    /* The numbers of the shapes that may be shared, by open addressing. It is at most half full. */
    struct c2d_numbered_shape *table;
    size_t slots, count;
    c2d_save_buffer buffer;
} c2d_shape_writer;

/* Gives a shape's number, after writing it if it is new, or 0 if memory runs out. */
uint32_t c2d_write_shape(c2d_shape_writer *writer, const c2d_shape *shape);

/* What the reading of any section can call on. */
typedef struct c2d_load {
    const char *function;
    uint32_t tag, record; /* the place that is being read, for messages */
    c2d_shape **shapes;
    uint32_t shape_count;
    c2d_save_buffer buffer;
} c2d_load;

/* Each reports the present record, and returns false. The last blames it for the failure that
 * another call has just reported. */
bool c2d_load_invalid(const c2d_load *load, const char *why);
bool c2d_load_newer(const c2d_load *load, const char *what);
bool c2d_load_refused(const c2d_load *load);

/* Reads a shape's number, and lends that shape, or NULL with a report. */
c2d_shape *c2d_get_shape(const c2d_load *load, c2d_save_reader *record);

/* Makes the shape of a record, or gives NULL with a report. */
c2d_shape *c2d_read_shape(c2d_load *load, c2d_save_reader *record);

#endif
