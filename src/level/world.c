/* Putting a level's colliders into a world, and taking them out. */
#include "level/build/bodies.h"
#include "level/roles/roles.h"

static c2d_id add_body(const c2d_level_body *body, const c2d_level_options *level_options,
                       c2d_world *world) {
    const c2d_level_collider *info = &body->info;
    c2d_collider_options options;
    (void)c2d_collider_options_init(&options, sizeof options);
    options.flags = C2D_COLLIDER_STATIC;
    if (body->block) {
        /* A map may come to hold any role, and each tile has its own category. */
        options.category = 0;
        for (int role = C2D_ROLE_SOLID; role < C2D_ROLE_COUNT; role++) {
            options.category |= level_options->categories[role];
        }
        return c2d_world_add_tilemap(world, info->shape, &info->pose, &options);
    }
    options.flags |= c2d_role_is_sensor(info->role) ? C2D_COLLIDER_SENSOR : 0U;
    options.category = level_options->categories[info->role];
    options.one_way.y = info->role == C2D_ROLE_ONE_WAY ? -1.0F : 0.0F;
    return c2d_world_add(world, info->shape, &info->pose, &options);
}

static void remember_ids(c2d_level *level, const c2d_id *ids) {
    c2d_lookup_clear(&level->bodies_by_id);
    for (size_t i = 0; i < level->bodies.count; i++) {
        c2d_level_body *body = level->bodies.at[i];
        body->info.id = ids[i];
        /* Room was reserved while loading. */
        (void)c2d_lookup_set(&level->bodies_by_id, &level->file->loader.arena, ids[i], body);
    }
}

bool c2d_level_add_to_world(c2d_level *level, c2d_world *world) {
    if (!c2d_level_given(__func__, "level", level) || !c2d_level_given(__func__, "world", world)) {
        return false;
    }
    c2d_loader *loader = &level->file->loader;
    size_t count = level->bodies.count;
    c2d_id *ids = c2d_realloc(NULL, count * sizeof *ids);
    if (!ids) {
        return false;
    }
    size_t added = 0;
    for (; added < count; added++) {
        ids[added] = add_body(level->bodies.at[added], &loader->options, world);
        if (!ids[added]) {
            break;
        }
    }
    if (added < count) {
        while (added > 0) {
            (void)c2d_world_remove(world, ids[--added]);
        }
        c2d_free(ids);
        return false;
    }
    remember_ids(level, ids);
    c2d_free(ids);
    return true;
}

static bool is_map_of_block(const c2d_shape *map, const c2d_cell_block *block) {
    int32_t cols = 0;
    int32_t rows = 0;
    return c2d_shape_kind(map) == C2D_KIND_TILEMAP &&
           c2d_tilemap_size(map, &cols, &rows, NULL, NULL) && cols == block->cols &&
           rows == block->rows;
}

/* The game may have set tiles that the file's own cells never use. */
static bool learn_tiles(const char *function, c2d_loaded_layer *layer, const c2d_cell_block *block,
                        const c2d_shape *map) {
    c2d_loader *loader = &layer->level->file->loader;
    c2d_loader_begin(loader);
    for (int32_t row = 0; row < block->rows && !loader->code; row++) {
        for (int32_t col = 0; col < block->cols && !loader->code; col++) {
            uint32_t id = c2d_tilemap_get(map, col, row) & C2D_TILE_ID_MASK;
            if (id != 0 && id < C2D_FIRST_STAND_IN && !c2d_lookup_get(&layer->variants, id) &&
                c2d_gid_binding(layer->tilesets, id)) {
                c2d_layer_variant(layer, id);
            }
        }
    }
    return c2d_loader_end(loader, function);
}

static void replace_map(c2d_loader *loader, c2d_level_body *body, c2d_shape *map) {
    void **owned = loader->shapes.at;
    while (*owned != body->info.shape) {
        owned++;
    }
    c2d_shape *old = body->info.shape;
    c2d_cell_block *block = (c2d_cell_block *)body->block;
    *owned = body->info.shape = block->maps[body->map_index] = c2d_shape_retain(map);
    c2d_shape_release(old);
}

bool c2d_level_adopt(c2d_level *level, c2d_world *world, const c2d_id *ids, size_t count) {
    if (!c2d_level_given(__func__, "level", level) || !c2d_level_given(__func__, "world", world) ||
        (count > 0 && !c2d_level_given(__func__, "ids", ids))) {
        return false;
    }
    if (count != level->bodies.count) {
        return c2d_level_refuse(__func__, "count is %lu, and the level has %lu colliders",
                                (unsigned long)count, (unsigned long)level->bodies.count);
    }
    for (size_t i = 0; i < count; i++) {
        const c2d_level_body *body = level->bodies.at[i];
        if (!body->block || !c2d_world_has(world, ids[i])) {
            continue;
        }
        const c2d_shape *map = c2d_world_get_shape(world, ids[i]);
        if (!is_map_of_block(map, body->block)) {
            return c2d_level_refuse(__func__, "ids[%lu] is not the tile map of layer \"%.80s\"",
                                    (unsigned long)i, body->layer->item.info.name);
        }
        /* The caller may change the level, and so its layers. */
        if (!c2d_world_get_tilemap(world, ids[i]) ||
            !learn_tiles(__func__, (c2d_loaded_layer *)body->layer, body->block, map)) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        c2d_level_body *body = level->bodies.at[i];
        if (body->block && c2d_world_has(world, ids[i])) {
            replace_map(&level->file->loader, body, c2d_world_get_tilemap(world, ids[i]));
        }
    }
    remember_ids(level, ids);
    return true;
}

bool c2d_level_remove_from_world(c2d_level *level, c2d_world *world) {
    if (!c2d_level_given(__func__, "level", level) || !c2d_level_given(__func__, "world", world)) {
        return false;
    }
    /* The ids are kept: the events that end these colliders' pairs are still to come. */
    for (size_t i = 0; i < level->bodies.count; i++) {
        c2d_id id = ((const c2d_level_body *)level->bodies.at[i])->info.id;
        if (c2d_world_has(world, id) && !c2d_world_remove(world, id)) {
            return false;
        }
    }
    return true;
}
