/** @file
 * Worlds: many colliders, the pairs that overlap, the events between updates, and rollback.
 *
 * A world has no bounds and nothing to tune. Every call fails on a NULL world. One that takes an id
 * fails with ::C2D_ERROR_STALE_ID if it names no collider. One that changes a world fails with
 * ::C2D_ERROR_BUSY inside one of that world's callbacks. scene.h has the queries.
 */
#ifndef C2D_WORLD_H
#define C2D_WORLD_H

#include <collide2d/query.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A set of colliders. */
typedef struct c2d_world c2d_world;

/** Names a collider of one world and its copies. 0 is none. Ids are below 2^53, and that of a
 * removed collider is not given out again. A later collider may get a lesser id. */
typedef uint64_t c2d_id;

/** Limits on worlds. */
enum c2d_world_limit {
    C2D_MAX_PATH_CORNERS = 16,      /**< Most corners that a true path keeps. @since 1.1 */
    C2D_MAX_COLLIDERS = 134217728,  /**< Most colliders in one world. */
    C2D_DEFAULT_MAX_PAIRS = 4194304 /**< The default of c2d_world_options::max_pairs. */
};

/** One piece of the library's work. */
typedef void (*c2d_task)(void *job, uint32_t index);

/** Calls task(job, i) once for each i below @p count, in any order and on any threads, and returns
 * when all have returned. Tasks never wait or allocate. It must not use the world meanwhile. */
typedef void (*c2d_parallel_for)(void *context, c2d_task task, void *job, uint32_t count);

/** A world's settings. Start from c2d_world_options_init(). */
typedef struct c2d_world_options {
    uint32_t size; /**< The struct's size in bytes. */
    /** An update that finds more pairs than this fails. Default: ::C2D_DEFAULT_MAX_PAIRS. */
    uint32_t max_pairs;
    /** NULL (the default), or the way to spread large updates and c2d_world_set_poses() over the
     * caller's threads. Results are the same with it and without. */
    c2d_parallel_for parallel_for;
    void *parallel_context; /**< Passed to #parallel_for. */
} c2d_world_options;

/** How a collider behaves. */
enum c2d_collider_flag {
    C2D_COLLIDER_STATIC = 1,   /**< Never pairs with another static one. It can still be moved. */
    C2D_COLLIDER_SENSOR = 2,   /**< Pairs, but blocks no mover, and queries see it only if asked. */
    C2D_COLLIDER_DISABLED = 4, /**< Keeps its id and settings, and takes part in nothing. */
    /** Also pairs with whatever it passed since the last update. Its path is the straight line
     * between the two positions, at the new rotation, relative to the other's if that is fast too.
     * A path starts afresh where the collider is added, teleported, enabled or made fast. */
    C2D_COLLIDER_FAST = 8,
    C2D_COLLIDER_PUSHABLE = 16, /**< Movers and moving platforms push it, and platforms carry it. */
    C2D_COLLIDER_RIDER = 32,    /**< Moving platforms carry and push it: a character. */
    /** Pairs with a tile map by the tiles whose category is in its mask, sensors included, and is
     * listed by c2d_world_tile_pairs(). On a tile map itself it has no effect. @since 1.1 */
    C2D_COLLIDER_SEES_TILES = 64,
    /** With ::C2D_COLLIDER_FAST, which it needs: the path goes round the corners of each
     * c2d_world_move(), at a steady speed, and turns steadily the short way from the old rotation
     * to the new. Past ::C2D_MAX_PATH_CORNERS between updates, the slightest corners are cut. A
     * turn is tested as c2d_sweep_turning() does it. @since 1.1 */
    C2D_COLLIDER_TRUE_PATH = 128
};

/** A collider's settings. Start from c2d_collider_options_init().
 *
 * Two colliders can pair if each one's category shares a bit with the other's mask, they are not in
 * the same group or attached to each other, both are enabled, and at most one is static.
 */
typedef struct c2d_collider_options {
    uint32_t size;      /**< The struct's size in bytes. */
    uint32_t flags;     /**< ::c2d_collider_flag bits. Default: 0. */
    uint64_t category;  /**< What it is, as the user's own bits. Default: 1. */
    uint64_t mask;      /**< The categories that it meets. Default: all. */
    uint64_t group;     /**< 0 (the default), or a number whose holders never meet each other. */
    uint64_t user_data; /**< An index, say, or a pointer cast through uintptr_t. Default: 0. */
    /** Zero (the default), or the outward direction of the only side that stops a mover: up, for a
     * platform. It is in the shape's frame, so it turns with the pose. Pairs treat a one-way
     * collider as any other, and so do scene queries without ::C2D_FILTER_ONE_WAY. */
    c2d_vec2 one_way;
    /** Zero (the default), or the velocity of a belt, in the shape's frame. The belt follows the
     * surface at that speed, whichever way is nearer to this, and carries a mover that stands on it
     * in each of that mover's moves. See c2d_move_options::time_step. @since 1.1 */
    c2d_vec2 conveyor;
    /** Two colliders pair while the gap between them is at most the sum of their margins. Scene
     * queries and movers ignore it. Default: 0. @since 1.1 */
    float margin;
    uint32_t reserved; /**< Zero. */
} c2d_collider_options;

/** Two colliders that overlap. */
typedef struct c2d_pair {
    c2d_id a; /**< The lesser id. */
    c2d_id b; /**< The greater id. */
} c2d_pair;

/** A pair that began or ended. Either collider may have been removed since. */
typedef struct c2d_event {
    c2d_id a;             /**< The lesser id. */
    c2d_id b;             /**< The greater id. */
    uint64_t user_data_a; /**< That of #a at the update, or when it was removed. */
    uint64_t user_data_b; /**< That of #b at the update, or when it was removed. */
} c2d_event;

/** How two colliders touch. @since 1.1 */
typedef struct c2d_pair_contact {
    c2d_id a;             /**< The first of the pair, as it was given. */
    c2d_id b;             /**< The second. */
    uint64_t user_data_a; /**< That of #a. */
    uint64_t user_data_b; /**< That of #b. */
    /** As c2d_collide() gives it. If only their margins meet, the depth is minus the gap. */
    c2d_contact contact;
    /** The moment that the contact is for: 0 at the start of the paths, and 1 now. */
    float fraction;
    uint32_t reserved; /**< Zero. */
} c2d_pair_contact;

/** The kinds of tile that a collider touches in one map. Each bit of a category is a kind, and only
 * those in the collider's mask count. @since 1.1 */
typedef struct c2d_tile_pair {
    c2d_id collider;    /**< The one with ::C2D_COLLIDER_SEES_TILES. It may have been removed. */
    c2d_id map;         /**< The tile map, which may have been too. */
    uint64_t user_data; /**< That of #collider. */
    uint64_t touching;  /**< The kinds that this update found. */
    uint64_t began;     /**< Those of them that the update before did not. */
    uint64_t ended;     /**< Those that the update before found, and this did not. */
} c2d_tile_pair;

/** Flags for c2d_world_attach(). @since 1.1 */
enum c2d_attach_flag {
    /** The collider, its local pose and its own children are reflected in the parent's y axis. So
     * are their one-way sides and conveyors, though those read back as they were given. */
    C2D_ATTACH_MIRRORED = 1
};

/** Sets the defaults in @p options, whose size in bytes is @p size.
 * @fails On NULL or a size too small to hold itself.
 * @threads Any. */
C2D_API bool c2d_world_options_init(c2d_world_options *options, size_t size);

/** Makes an empty world, which the caller frees with c2d_world_free(). @p options may be NULL.
 * @fails With NULL on invalid options or if memory runs out.
 * @threads Any. */
C2D_API c2d_world *c2d_world_new(const c2d_world_options *options);

/** Frees a world and gives up its references to shapes. NULL is ignored.
 * @fails Inside one of the world's callbacks, where it frees nothing.
 * @threads One, while no other uses the world. */
C2D_API void c2d_world_free(c2d_world *world);

/** Replaces all of a world's settings. NULL @p options are the defaults.
 * @fails On invalid options.
 * @threads One, while no other uses the world. */
C2D_API bool c2d_world_set_options(c2d_world *world, const c2d_world_options *options);

/** Sets the defaults in @p options, whose size in bytes is @p size.
 * @fails On NULL or a size too small to hold itself.
 * @threads Any. */
C2D_API bool c2d_collider_options_init(c2d_collider_options *options, size_t size);

/** Adds a collider, keeps a reference to @p shape, and returns the new id.
 *
 * @p pose and @p options may be NULL. Later changes to a tile map are seen, but the world neither
 * makes any nor saves them: see c2d_world_add_tilemap().
 * @fails With 0 on a NULL shape, a bad pose or invalid options, past ::C2D_MAX_COLLIDERS, or if
 * memory runs out.
 * @threads One, while no other uses the world. */
C2D_API c2d_id c2d_world_add(c2d_world *world, const c2d_shape *shape, const c2d_pose *pose,
                             const c2d_collider_options *options);

/** Adds a tile map that this world may edit: movers push its movable tiles, and copying and
 * restoring the world covers its cells. The caller may still edit it too. Hand it to one world.
 * @fails As c2d_world_add() does, and if @p map is no tile map.
 * @threads One, while no other uses the world. */
C2D_API c2d_id c2d_world_add_tilemap(c2d_world *world, c2d_shape *map, const c2d_pose *pose,
                                     const c2d_collider_options *options);

/** Removes a collider and all that are attached to it. Their ids are stale at once, and their pairs
 * end at the next update.
 * @fails On a stale id.
 * @threads One, while no other uses the world. */
C2D_API bool c2d_world_remove(c2d_world *world, c2d_id id);

/** Tells whether @p id names a collider. Here a stale id is no failure.
 * @fails On a NULL world.
 * @threads Any, while none changes the world. */
C2D_API bool c2d_world_has(const c2d_world *world, c2d_id id);

/** Lists up to @p capacity colliders, by ascending id, and returns how many there are.
 * @fails With 0 on NULL.
 * @threads Any, while none changes the world. */
C2D_API size_t c2d_world_colliders(const c2d_world *world, c2d_id *ids, size_t capacity);

/** Writes a collider's pose. No rotation reads back as c = 1.
 * @fails On a stale id.
 * @threads Any, while none changes the world. */
C2D_API bool c2d_world_get_pose(const c2d_world *world, c2d_id id, c2d_pose *out);

/** Puts a collider at @p pose, whatever is in the way. It never allocates.
 * @fails On a stale id or a bad pose.
 * @threads One, while no other uses the world. */
C2D_API bool c2d_world_set_pose(c2d_world *world, c2d_id id, const c2d_pose *pose);

/** Sets @p count poses, faster than one at a time. Of an id given twice, the last pose holds.
 * @fails On a stale id or a bad pose, naming its index; no pose is then changed.
 * @threads One, while no other uses the world. */
C2D_API bool c2d_world_set_poses(c2d_world *world, const c2d_id *ids, const c2d_pose *poses,
                                 size_t count);

/** As c2d_world_set_pose(), but a fast collider leaves no path: its next one starts here.
 * @fails On a stale id or a bad pose.
 * @threads One, while no other uses the world. */
C2D_API bool c2d_world_teleport(c2d_world *world, c2d_id id, const c2d_pose *pose);

/** Attaches a collider to @p parent, at the pose @p local in the parent's frame.
 *
 * It goes there at once, and again whenever the parent's pose is set, by whatever call. It keeps
 * its own settings and events, and neither pairs with nor blocks any collider that it is attached
 * to, directly or through others. @p flags holds ::c2d_attach_flag bits, and @p local may be NULL.
 *
 * Call it again to change the local pose or the mirror: with the same parent it does not allocate.
 * A new parent or mirror leaves no path. A @p parent of 0 detaches the collider where it stands,
 * and unmirrors it.
 * @fails On a stale id or parent, a bad pose, an unknown flag, a collider that is a tile map, a
 * parent that hangs from the collider, or if memory runs out.
 * @threads One, while no other uses the world.
 * @since 1.1 */
C2D_API bool c2d_world_attach(c2d_world *world, c2d_id id, c2d_id parent, const c2d_pose *local,
                              uint32_t flags);

/** Lends a collider's shape, or its mirror image while it is mirrored, until it is replaced or the
 * collider is attached, removed or restored.
 * @fails With NULL on a stale id.
 * @threads Any, while none changes the world. */
C2D_API const c2d_shape *c2d_world_get_shape(const c2d_world *world, c2d_id id);

/** Lends, for editing, the map of a collider from c2d_world_add_tilemap(). A copy has its own.
 * @fails With NULL on a stale id or any other collider.
 * @threads One, while no other uses the world. */
C2D_API c2d_shape *c2d_world_get_tilemap(c2d_world *world, c2d_id id);

/** Gives a collider another shape, which the world will not edit, and keeps a reference to it.
 * @fails On a stale id, a NULL shape or a tile map for an attached collider, or if memory runs out.
 * @threads One, while no other uses the world. */
C2D_API bool c2d_world_set_shape(c2d_world *world, c2d_id id, const c2d_shape *shape);

/** Gives a collider's c2d_collider_options::user_data.
 * @fails With 0 on a stale id.
 * @threads Any, while none changes the world. */
C2D_API uint64_t c2d_world_get_user_data(const c2d_world *world, c2d_id id);

/** Writes a collider's settings to @p options, which must have its size set.
 * @fails On a stale id or a bad size.
 * @threads Any, while none changes the world. */
C2D_API bool c2d_world_get_collider(const c2d_world *world, c2d_id id,
                                    c2d_collider_options *options);

/** Replaces all of a collider's settings. NULL @p options are the defaults.
 *
 * To change one setting, start from c2d_world_get_collider().
 * @fails On a stale id or invalid options, or if memory runs out.
 * @threads One, while no other uses the world. */
C2D_API bool c2d_world_set_collider(c2d_world *world, c2d_id id,
                                    const c2d_collider_options *options);

/** Finds the pairs that overlap, as c2d_overlap() says, and those that began and ended.
 *
 * A tile map pairs by its blocking tiles, but see ::C2D_COLLIDER_SEES_TILES. Its sensor tiles show
 * in c2d_tilemap_cells(), in scene queries that ask for them, and in c2d_move_result::crossings.
 * @fails With ::C2D_ERROR_LIMIT past c2d_world_options::max_pairs, or if memory runs out. The world
 * stays usable, and keeps the results of the last update that succeeded.
 * @threads One, while no other uses the world. */
C2D_API bool c2d_world_update(c2d_world *world);

/** Lends the last update's pairs, ordered by a and then b, and writes their number to @p count.
 *
 * They stay unchanged until the next update, restore or free, so colliders may be added, moved and
 * removed while they are read. With none, the pointer may be NULL.
 * @fails With NULL and a count of 0 on NULL.
 * @threads Any, while none changes the world. */
C2D_API const c2d_pair *c2d_world_pairs(const c2d_world *world, size_t *count);

/** Lends, as c2d_world_pairs() does, the pairs of the last update that the one before lacked.
 * @fails With NULL and a count of 0 on NULL.
 * @threads Any, while none changes the world. */
C2D_API const c2d_event *c2d_world_began(const c2d_world *world, size_t *count);

/** Lends, as c2d_world_pairs() does, the pairs that the last update no longer found.
 * @fails With NULL and a count of 0 on NULL.
 * @threads Any, while none changes the world. */
C2D_API const c2d_event *c2d_world_ended(const c2d_world *world, size_t *count);

/** Lends, as c2d_world_pairs() does and in its order, each pair of a collider that sees tiles and a
 * tile map in which the last update or the one before found it touching some kind of tile.
 * @fails With NULL and a count of 0 on NULL.
 * @threads Any, while none changes the world.
 * @since 1.1 */
C2D_API const c2d_tile_pair *c2d_world_tile_pairs(const c2d_world *world, size_t *count);

/** Writes the contacts of those of @p count pairs that touch, in order, and returns how many do.
 *
 * @p pairs may be all of c2d_world_pairs(), or any two colliders in either order. @p contacts needs
 * room for @p count. A pair with a removed or disabled collider is passed over.
 *
 * It uses the present poses, so right after an update every pair of that update has a contact. The
 * paths that the update saw count until either collider starts another. Two that met along them get
 * the contact of the impact. Two that began by touching get the present one, or that of the start
 * if they have since parted.
 * @fails With 0 on NULL, or on a pair that names one collider twice.
 * @threads Any, while none changes the world.
 * @since 1.1 */
C2D_API size_t c2d_world_contacts(const c2d_world *world, const c2d_pair *pairs, size_t count,
                                  c2d_pair_contact *contacts);

/** Makes a world in the same state, with the same ids, results and pending events, which the caller
 * frees. Shapes are shared, but for maps from c2d_world_add_tilemap(), which are copied.
 * @fails With NULL if memory runs out.
 * @threads Any, while none changes the world. */
C2D_API c2d_world *c2d_world_copy(const c2d_world *world);

/** Puts @p world in the state of @p from, after which the same calls give the same bits.
 *
 * Maps that were handed to @p world to edit get their cells back, in place. It keeps its own
 * parallel-for. Restoring a copy from the live world saves again, and reuses the copy's memory.
 * @fails If memory runs out.
 * @threads One, while no other uses @p world or changes @p from. */
C2D_API bool c2d_world_restore(c2d_world *world, const c2d_world *from);

#ifdef __cplusplus
}
#endif

#endif
