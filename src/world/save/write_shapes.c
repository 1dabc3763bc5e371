/* Writing shapes, each once. */
#include "base/memory.h"
#include "shape/composite.h"
#include "shape/tile_storage.h"
#include "spatial/radix.h"
#include "world/save/shapes.h"

void *c2d_save_buffer_reserve(const char *function, c2d_save_buffer *buffer, size_t count,
                              size_t item_size) {
    if (count >= buffer->capacity / item_size) {
        void *bytes = c2d_resize(function, buffer->bytes, count + 64, item_size);
        if (!bytes) {
            return NULL;
        }
        *buffer = (c2d_save_buffer){bytes, (count + 64) * item_size};
    }
    return buffer->bytes;
}

typedef struct c2d_numbered_shape {
    const c2d_shape *shape;
    uint32_t number;
} c2d_numbered_shape;

/* The entry that holds a shape, or the free one where it belongs. Addresses choose only that. */
static c2d_numbered_shape *shape_entry(const c2d_shape_writer *writer, const c2d_shape *shape) {
    size_t i = (size_t)((uint64_t)(uintptr_t)shape * 0x9E3779B97F4A7C15U >> 32);
    while (writer->table[i &= writer->slots - 1].shape && writer->table[i].shape != shape) {
        i++;
    }
    return &writer->table[i];
}

static bool remember_shape(c2d_shape_writer *writer, c2d_numbered_shape numbered) {
    if (2 * (writer->count + 1) > writer->slots) {
        c2d_shape_writer grown = *writer;
        grown.slots = writer->slots ? 4 * writer->slots : 64;
        grown.table = c2d_allocate_zeroed(writer->function, grown.slots, sizeof *grown.table);
        if (!grown.table) {
            return false;
        }
        for (size_t i = 0; i < writer->slots; i++) {
            if (writer->table[i].shape) {
                *shape_entry(&grown, writer->table[i].shape) = writer->table[i];
            }
        }
        c2d_free(writer->table);
        *writer = grown;
    }
    *shape_entry(writer, numbered.shape) = numbered;
    writer->count++;
    return true;
}

static uint64_t begin_shape(c2d_save_writer *out, const c2d_shape *shape) {
    uint64_t start = c2d_begin_record(out);
    c2d_put_word(out, shape->convex.kind);
    return start;
}

static bool write_points_and_rings(c2d_shape_writer *writer, const c2d_shape *shape) {
    c2d_save_writer *out = writer->out;
    size_t count = c2d_shape_points(shape, NULL, 0);
    c2d_vec2 *points =
        c2d_save_buffer_reserve(writer->function, &writer->buffer, count, sizeof *points);
    if (!points) {
        return false;
    }
    c2d_shape_points(shape, points, count);
    uint64_t start = begin_shape(out, shape);
    c2d_put_float(out, shape->convex.radius);
    c2d_put_word(out, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        c2d_put_vector(out, points[i]);
    }
    c2d_keep_zeros(out);
    const c2d_input_points *input =
        c2d_shape_is_convex(shape) ? NULL : &c2d_composite_of(shape)->input;
    bool is_filled = input && input->fill != C2D_RINGS_OUTLINE_AND_HOLES;
    bool has_rings = is_filled || (input && input->ring_sizes && input->ring_count > 1);
    uint32_t rings = has_rings ? input->ring_count : 0;
    c2d_put_word(out, rings);
    for (uint32_t i = 0; i < rings; i++) {
        c2d_put_word(out, (uint32_t)input->ring_sizes[i]);
    }
    if (is_filled) {
        c2d_put_word(out,
                     input->fill == C2D_RINGS_EVEN_ODD ? C2D_SAVED_EVEN_ODD : C2D_SAVED_NON_ZERO);
    }
    c2d_end_record(out, start);
    return true;
}

static bool write_compound(c2d_shape_writer *writer, const c2d_shape *shape) {
    const c2d_composite *compound = c2d_composite_of(shape);
    uint32_t count = compound->child_count;
    uint32_t *numbers = c2d_allocate(writer->function, count + 1, sizeof *numbers);
    bool written = numbers;
    for (uint32_t i = 0; written && i < count; i++) {
        numbers[i] = c2d_write_shape(writer, compound->children[i]);
        written = numbers[i] != 0;
    }
    if (written) {
        uint64_t start = begin_shape(writer->out, shape);
        c2d_put_word(writer->out, count);
        for (uint32_t i = 0; i < count; i++) {
            c2d_put_word(writer->out, numbers[i]);
        }
        c2d_end_record(writer->out, start);
    }
    c2d_free(numbers);
    return written;
}

/* A definition that says what an id means without one is no part of the state. */
static bool says_something(const c2d_tile *tile) {
    return tile->id != 0 && (tile->shape || memcmp(&tile->options, &c2d_default_tile.options,
                                                   sizeof tile->options) != 0);
}

/* Each definition is its id above the number of its shape. */
static void put_tilemap(c2d_save_writer *out, const c2d_tilemap *map, const c2d_keys *definitions) {
    uint64_t start = begin_shape(out, &map->shape);
    c2d_put_word(out, (uint32_t)map->cols);
    c2d_put_word(out, (uint32_t)map->rows);
    c2d_put_vector(out, c2d_narrow(map->tile_size));
    c2d_put_word(out, (uint32_t)definitions->count);
    for (size_t i = 0; i < definitions->count; i++) {
        const c2d_tile *tile = c2d_tilemap_tile(map, (uint32_t)(definitions->keys[i] >> 32));
        uint64_t inner = c2d_begin_record(out);
        c2d_put_word(out, tile->id);
        c2d_put_word(out, (uint32_t)definitions->keys[i]);
        c2d_put_word(out, tile->options.flags);
        c2d_put_long(out, tile->options.category);
        c2d_put_vector(out, tile->options.one_way);
        c2d_put_vector(out, tile->options.conveyor);
        c2d_end_inner_record(out, inner);
    }
    for (size_t i = 0; i < (size_t)map->cols * (size_t)map->rows; i++) {
        c2d_put_word(out, map->cells[i]);
    }
    c2d_keep_zeros(out);
    c2d_end_record(out, start);
}

static bool write_tilemap(c2d_shape_writer *writer, const c2d_tilemap *map) {
    uint64_t *words = c2d_allocate(writer->function, map->tile_count + 1, 2 * sizeof *words);
    if (!words) {
        return false;
    }
    c2d_keys definitions = {words, words + map->tile_count, 0};
    for (uint32_t i = 0; i < map->tile_slots; i++) {
        if (says_something(&map->tiles[i])) {
            words[definitions.count++] = (uint64_t)map->tiles[i].id << 32;
        }
    }
    c2d_radix_sort(&definitions, 32, c2d_bit_length(C2D_TILE_ID_MASK), &(c2d_workers){0});
    bool written = true;
    for (size_t i = 0; written && i < definitions.count; i++) {
        const c2d_shape *shape =
            c2d_tilemap_tile(map, (uint32_t)(definitions.keys[i] >> 32))->shape;
        uint32_t number = shape ? c2d_write_shape(writer, shape) : 0;
        definitions.keys[i] |= number;
        written = !shape || number != 0;
    }
    if (written) {
        put_tilemap(writer->out, map, &definitions);
    }
    c2d_free(words);
    return written;
}

static void put_bitmap(c2d_save_writer *out, const c2d_tilemap *map) {
    uint64_t start = begin_shape(out, &map->shape);
    c2d_put_word(out, (uint32_t)map->cols);
    c2d_put_word(out, (uint32_t)map->rows);
    c2d_put_vector(out, c2d_narrow(map->tile_size));
    c2d_put_word(out, (uint32_t)map->first_col);
    c2d_put_word(out, (uint32_t)map->first_row);
    for (uint32_t i = 0; i < (uint32_t)(map->cols * map->rows); i += 32) {
        c2d_put_word(out, (uint32_t)c2d_bit_rows_run(&map->planes[C2D_PLANE_FULL], i));
    }
    c2d_keep_zeros(out);
    c2d_end_record(out, start);
}

static bool write_new_shape(c2d_shape_writer *writer, const c2d_shape *shape) {
    switch (shape->convex.kind) {
    case C2D_KIND_COMPOUND:
        return write_compound(writer, shape);
    case C2D_KIND_TILEMAP:
        return write_tilemap(writer, c2d_tilemap_of(shape));
    case C2D_KIND_BITMAP:
        put_bitmap(writer->out, c2d_tilemap_of(shape));
        return true;
    default:
        return write_points_and_rings(writer, shape);
    }
}

/* Each use holds a reference, so a shape with only one is not met again. */
uint32_t c2d_write_shape(c2d_shape_writer *writer, const c2d_shape *shape) {
    bool may_be_shared = c2d_atomic_load(&shape->convex.references) > 1;
    uint32_t number = may_be_shared && writer->slots ? shape_entry(writer, shape)->number : 0;
    if (number != 0 || !write_new_shape(writer, shape)) {
        return number;
    }
    number = writer->out->records;
    return !may_be_shared || remember_shape(writer, (c2d_numbered_shape){shape, number}) ? number
                                                                                         : 0;
}
