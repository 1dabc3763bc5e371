/* Putting a level's colliders into a world, and taking them out. */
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
    c2d_lookup_clear(&level->bodies_by_id);
    for (size_t i = 0; i < count; i++) {
        c2d_level_body *body = level->bodies.at[i];
        body->info.id = ids[i];
        /* Room was reserved while loading. */
        (void)c2d_lookup_set(&level->bodies_by_id, &loader->arena, ids[i], body);
    }
    c2d_free(ids);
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
