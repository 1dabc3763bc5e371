/* What a tile map's ids mean. */
#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"
#include "shape/tile_index.h"
#include "spatial/box.h"

#include <string.h>

bool c2d_tile_options_init(c2d_tile_options *options, size_t size) {
    return c2d_options_init(__func__, options, size, &c2d_default_tile.options, sizeof *options);
}

static bool read_tile_options(const char *function, const c2d_tile_options *options,
                              c2d_tile_options *out) {
    *out = c2d_default_tile.options;
    if (!c2d_options_read(function, "options", options, out, sizeof *out)) {
        return false;
    }
    uint32_t unknown = out->flags & ~(uint32_t)(C2D_TILE_SENSOR | C2D_TILE_MOVABLE);
    if (unknown) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "options.flags has the unknown bits 0x%X",
                        (unsigned)unknown);
    }
    return c2d_check_coordinate(function, "options.one_way.x", out->one_way.x) &&
           c2d_check_coordinate(function, "options.one_way.y", out->one_way.y) &&
           c2d_check_coordinate(function, "options.conveyor.x", out->conveyor.x) &&
           c2d_check_coordinate(function, "options.conveyor.y", out->conveyor.y);
}

static bool fail_empty_id(const char *function) {
    return c2d_fail(C2D_ERROR_ARGUMENT, function, "id is 0, which is always the empty cell");
}

static bool check_tile_id(const char *function, uint32_t id) {
    if (id > C2D_TILE_ID_MASK) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function,
                        "id is 0x%08X, which has flips or other bits outside C2D_TILE_ID_MASK",
                        (unsigned)id);
    }
    return id != 0 || fail_empty_id(function);
}

/* Makes room for that many definitions in all. */
static bool reserve_definitions(const char *function, c2d_tilemap *map, uint32_t count) {
    if (2 * count <= map->tile_slots) {
        return true;
    }
    uint32_t slots = 8;
    while (slots < 2 * count) {
        slots *= 2;
    }
    c2d_tile *tiles = c2d_allocate_zeroed(function, slots, sizeof *tiles);
    if (!tiles) {
        return false;
    }
    for (uint32_t i = 0; i < map->tile_slots; i++) {
        if (map->tiles[i].id) {
            tiles[c2d_tile_slot(tiles, slots, map->tiles[i].id)] = map->tiles[i];
        }
    }
    c2d_free(map->tiles);
    map->tiles = tiles;
    map->tile_slots = slots;
    return true;
}

static volatile int32_t overhang_growth;

int32_t c2d_tilemap_growth(void) { return c2d_atomic_load(&overhang_growth); }

/* Returns whether the map now reaches further. */
static bool replace_definition(c2d_tilemap *map, c2d_tile *slot, const c2d_tile *tile) {
    c2d_tile old = *slot;
    c2d_dvec overhang = map->overhang;
    *slot = *tile;
    map->tile_count += old.id == 0;
    c2d_tile_index_redefine(map, slot, &old);
    c2d_shape_release(old.shape);
    return map->overhang.x > overhang.x || map->overhang.y > overhang.y;
}

bool c2d_tilemap_defines_no_more(const c2d_shape *map, const c2d_shape *other) {
    const c2d_tilemap *grid = c2d_tilemap_of(map);
    for (uint32_t i = 0; i < grid->tile_slots; i++) {
        uint32_t id = grid->tiles[i].id;
        if (id != 0 && c2d_tilemap_tile(c2d_tilemap_of(other), id) == &c2d_default_tile) {
            return false;
        }
    }
    return true;
}

bool c2d_tilemap_reserve_definitions(const char *function, c2d_shape *to, const c2d_shape *from) {
    c2d_tilemap *map = (c2d_tilemap *)to;
    const c2d_tilemap *source = c2d_tilemap_of(from);
    for (uint32_t i = 0; source->has_custom_tiles && i < source->tile_slots; i++) {
        if (!c2d_tile_index_reserve(function, map, &source->tiles[i])) {
            return false;
        }
    }
    return reserve_definitions(function, map, source->tile_count);
}

void c2d_tilemap_copy_definitions(c2d_shape *to, const c2d_shape *from) {
    c2d_tilemap *map = (c2d_tilemap *)to;
    const c2d_tilemap *source = c2d_tilemap_of(from);
    for (uint32_t i = 0; i < source->tile_slots; i++) {
        const c2d_tile *tile = &source->tiles[i];
        c2d_tile *own =
            tile->id ? &map->tiles[c2d_tile_slot(map->tiles, map->tile_slots, tile->id)] : NULL;
        if (own && (own->id == 0 || own->shape != tile->shape ||
                    memcmp(&own->options, &tile->options, sizeof own->options) != 0)) {
            c2d_shape_retain(tile->shape);
            /* A map that is still being cloned is in no index. */
            if (replace_definition(map, own, tile) && map->is_clone) {
                c2d_atomic_add(&overhang_growth, 1);
            }
        }
    }
}

static bool check_definable(const char *function, const c2d_shape *map) {
    return c2d_check_tilemap(function, map) &&
           (map->convex.kind != C2D_KIND_BITMAP ||
            c2d_fail(C2D_ERROR_ARGUMENT, function,
                     "map is a bitmap, which has no tiles to define"));
}

bool c2d_tilemap_define(c2d_shape *map, uint32_t id, const c2d_shape *shape,
                        const c2d_tile_options *options) {
    c2d_tile tile = {.id = id};
    if (!check_definable(__func__, map) || !check_tile_id(__func__, id) ||
        (shape && !c2d_check_bounded(__func__, "shape", shape)) ||
        !read_tile_options(__func__, options, &tile.options)) {
        return false;
    }
    c2d_tilemap *grid = (c2d_tilemap *)map;
    tile.shape = c2d_shape_retain(shape);
    tile.extent = shape ? c2d_shape_extent(shape) : c2d_box_empty();
    if (!c2d_tile_index_reserve(__func__, grid, &tile) ||
        (c2d_tilemap_tile(grid, id) == &c2d_default_tile &&
         !reserve_definitions(__func__, grid, grid->tile_count + 1))) {
        c2d_shape_release(tile.shape);
        return false;
    }
    c2d_tile *slot = &grid->tiles[c2d_tile_slot(grid->tiles, grid->tile_slots, id)];
    if (replace_definition(grid, slot, &tile)) {
        c2d_atomic_add(&overhang_growth, 1);
    }
    return true;
}

bool c2d_tilemap_definition(const c2d_shape *map, uint32_t id, const c2d_shape **shape,
                            c2d_tile_options *options) {
    if (!c2d_check_tilemap(__func__, map) ||
        !c2d_options_check_size(__func__, "options", options)) {
        return false;
    }
    if (!(id & C2D_TILE_ID_MASK)) {
        return fail_empty_id(__func__);
    }
    const c2d_tile *tile = c2d_tilemap_tile(c2d_tilemap_of(map), id);
    if (shape) {
        *shape = tile->shape;
    }
    c2d_options_write(options, &tile->options, sizeof tile->options);
    return true;
}
