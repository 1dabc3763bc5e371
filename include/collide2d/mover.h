/** @file
 * Moving characters and platforms through a world: move and slide, with no skin.
 *
 * A *mover* is any collider whose shape has area in every part, and is no tile map. It is blocked
 * by the enabled, solid colliders that its category, mask and group let it meet, and by those of
 * their tiles whose category is in its mask. At any speed and anywhere in the world:
 *
 * - If it starts clear, its path and its stored pose penetrate nothing that blocks it. Only a
 *   collider that is attached to one that it pushes can be carried into it.
 * - Touching never blocks motion along or away from a surface, and seams are never felt.
 * - It rests flush wherever floats allow, and otherwise at the nearest clear pose.
 *
 * A move keeps nothing for the next but the pose, so restoring a world restores its movers.
 */
#ifndef C2D_MOVER_H
#define C2D_MOVER_H

#include <collide2d/query.h>
#include <collide2d/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What a mover does about a collider in its way. */
enum c2d_response {
    C2D_RESPONSE_SLIDE = 0,  /**< Goes on along its surface. */
    C2D_RESPONSE_STOP = 1,   /**< Ends the move there. */
    C2D_RESPONSE_BOUNCE = 2, /**< Is reflected for the rest of the move. */
    C2D_RESPONSE_PASS = 3,   /**< Passes through, and lists it among the crossings. */
    C2D_RESPONSE_IGNORE = 4  /**< Passes through, and reports nothing. */
};

/** Gives the ::c2d_response of @p mover to @p other, which is solid and near its way.
 *
 * @p tile is a tile id and its flips if @p other is a tile map, and otherwise 0. The filter may be
 * asked several times in one call, and must answer alike. It may query the world, but may not
 * change it or its tile maps.
 */
typedef int32_t (*c2d_move_filter)(void *context, c2d_id mover, c2d_id other, uint32_t tile);

/** Flags for ::c2d_move_options. */
enum c2d_move_flag {
    C2D_MOVE_DRY_RUN = 1, /**< Gives the result, and changes nothing. */
    /** Falls through one-way floors, or through all one-way colliders if there is no up. One move
     * is enough: a mover that is part-way through is not stopped. */
    C2D_MOVE_DROP_THROUGH = 2,
    C2D_MOVE_NO_PUSHING = 4, /**< Treats pushable colliders and movable tiles as fixed. */
    /** Keeps the sideways speed on a sloping floor, rather than the speed along it. */
    C2D_MOVE_LEVEL_SPEED = 8,
    C2D_MOVE_SLIPPERY = 16, /**< Slides down sloping floors, and neither snaps nor steps. */
    /** Loses all its rise at a sloping ceiling, as at a level one, rather than sliding up along it.
     * @since 1.1 */
    C2D_MOVE_STOP_AT_CEILINGS = 32,
    /** Also lists, last among the contacts, the walls that it touches at the end, whether or not it
     * pressed on them. Their state is ::C2D_BESIDE_WALL. @since 1.1 */
    C2D_MOVE_TOUCHED_WALLS = 64,
    /** Lists each cell, child or edge of a collider that it meets, even where they make one flat
     * surface. @since 1.1 */
    C2D_MOVE_EVERY_PART = 128
};

/** A value that some fields of ::c2d_move_options may take. It is no flag. */
enum c2d_move_default {
    C2D_MOVE_AUTO = -1 /**< The library chooses, as the field describes. */
};

/** A place on a collider's surface, and how it moves. @since 1.1 */
typedef struct c2d_surface {
    c2d_vec2 point;  /**< Where a mover touches it. */
    c2d_vec2 normal; /**< Its outward unit normal there. */
    /** How far it would go in one time step at its present velocity: the collider's own, from its
     * travel and its turn, plus a conveyor's. */
    c2d_vec2 motion;
} c2d_surface;

/** How to move. Start from c2d_move_options_init(): a plain slide, with no up. */
typedef struct c2d_move_options {
    uint32_t size;    /**< The struct's size in bytes. */
    uint32_t flags;   /**< ::c2d_move_flag bits. Default: 0. */
    int32_t response; /**< The ::c2d_response to all, if there is no #filter. Default: slide. */
    float bounciness; /**< The share of its speed into a surface that a bounce keeps. Default: 1. */
    /** The caller's velocity, in any unit. It does not affect the move, and comes back clipped as
     * c2d_move_result::velocity. Default: zero. */
    c2d_vec2 velocity;
    /** The direction against gravity, of any length, or zero (the default) for a view from above.
     * The next four fields apply only if it is given. */
    c2d_vec2 up;
    /** The steepest floor, in radians from level, itself included; from 0 to 1.5. Ceilings are the
     * same upside down, and the rest are walls. Default: 45 degrees. */
    float max_slope;
    /** The highest ledge that a mover on a floor walks up. Default: ::C2D_MOVE_AUTO, a quarter of
     * its height. */
    float step_height;
    /** The deepest drop that a mover on a floor follows, unless it is moving up. Any but 0 also
     * holds it to slopes and crests. Default: ::C2D_MOVE_AUTO, a quarter of its height. */
    float snap_distance;
    /** How far a rising mover is shifted aside to slip past the corner of a ceiling. Default:
     * ::C2D_MOVE_AUTO, a quarter of its width. */
    float corner_correction;
    /** The longest push out of an overlap at the start; if it needs more, the mover is crushed.
     * Default: ::C2D_MOVE_AUTO, the sum of its width and height. */
    float max_push_out;
    /** 1 if a mover that presses on a surface as it slides enters a gap that it would otherwise
     * pass within the move, even one of exactly its size; 0 if not. Default: ::C2D_MOVE_AUTO, which
     * is 1 if #up is given. */
    int32_t enter_gaps;
    c2d_move_filter filter; /**< NULL (the default), or what chooses each response. */
    void *filter_context;   /**< Passed to #filter. */
    /** NULL (the default), or where c2d_world_move_platform() writes, for each passenger that it
     * lists, the surface that last moved it. It needs the same capacity. @since 1.1 */
    c2d_surface *surfaces;
    /** The time that the move stands for, by which conveyors' velocities are multiplied. With 0
     * they carry nothing. Default: 1. @since 1.1 */
    float time_step;
    uint32_t reserved; /**< Zero. */
} c2d_move_options;

/** What happened in a move, at a contact or to a passenger. */
enum c2d_move_state {
    C2D_ON_FLOOR = 1,            /**< It ends on a floor; or the contact is with one. */
    C2D_ON_WALL = 2,             /**< It met a wall. With no up, every surface is one. */
    C2D_ON_CEILING = 4,          /**< It met a ceiling. */
    C2D_STARTED_OVERLAPPING = 8, /**< It began inside something that blocks it. */
    C2D_CRUSHED = 16,            /**< It could not be freed, and still penetrates something. */
    C2D_PUSHED = 32,     /**< It pushed a collider or a tile; or the passenger was pushed. */
    C2D_STEPPED = 64,    /**< It stepped up a ledge. */
    C2D_CORRECTED = 128, /**< It slipped past a corner, or entered a gap. */
    /** It touches a wall at the end. Only ::C2D_MOVE_TOUCHED_WALLS looks. @since 1.1 */
    C2D_BESIDE_WALL = 256
};

/** A surface that a mover met, or something that it crossed. */
typedef struct c2d_move_contact {
    c2d_id collider;    /**< What it met. */
    uint64_t user_data; /**< That collider's. */
    c2d_vec2 normal;    /**< The surface's outward unit normal; zero for a crossing. */
    c2d_vec2 position;  /**< The mover's position at the time. */
    float fraction;     /**< How much of the move came before (of the path, for a crossing). */
    uint32_t part;      /**< The cell, child or edge, or ::C2D_NO_PART. */
    uint32_t subpart;   /**< The next level down. */
    uint32_t tile;      /**< The cell's tile id and flips, or 0. */
    int32_t response;   /**< The ::c2d_response that it got. */
    uint32_t state;     /**< ::c2d_move_state bits. */
} c2d_move_contact;

/** What a move did. Start from c2d_move_result_init(), then lend it buffers for the lists wanted.
 *
 * A move leaves the size, the buffers' addresses and the capacities as they are, so one result
 * serves any number of moves. Each count is the full one, even where it exceeds the capacity.
 */
typedef struct c2d_move_result {
    uint32_t size;     /**< The struct's size in bytes. */
    uint32_t state;    /**< ::c2d_move_state bits. */
    c2d_vec2 position; /**< Where the mover ends. */
    c2d_vec2 motion;   /**< That less where it began, rounded. */
    c2d_vec2 push_out; /**< The part of the motion that freed it from an overlap at the start. */
    /** c2d_move_options::velocity, less what the surfaces met took from it. A floor takes only the
     * fall, a stop takes all, and a bounce reflects it. */
    c2d_vec2 velocity;
    c2d_move_contact floor; /**< What it stands on, with ::C2D_ON_FLOOR; otherwise all zero. */
    /** The surfaces that turned or stopped it, in order, with one for each collider that it met at
     * the same moment. An overlap at the start comes first. */
    c2d_move_contact *contacts;
    /** The sensors, sensor tiles and colliders passed through that its path overlaps, ends
     * included, in the order met. Each collider or cell is listed once. */
    c2d_move_contact *crossings;
    /** Where it began (after any push out), each turn, and where it ends. It went straight from
     * each to the next. */
    c2d_vec2 *path;
    c2d_id *pushed;             /**< The colliders that it moved, directly or through others. */
    uint32_t contact_capacity;  /**< The room in #contacts. */
    uint32_t contact_count;     /**< How many there are. */
    uint32_t crossing_capacity; /**< The room in #crossings. */
    uint32_t crossing_count;    /**< How many there are. */
    uint32_t path_capacity;     /**< The room in #path. */
    uint32_t path_count;        /**< How many there are: from 1 to ::C2D_MAX_PATH. */
    uint32_t pushed_capacity;   /**< The room in #pushed. */
    uint32_t pushed_count;      /**< How many there are: at most ::C2D_MAX_PUSHED. */
} c2d_move_result;

/** Limits on one move, which also spends only so much work on pushing. Where it meets one, the
 * mover stops short, and is still clear. */
enum c2d_move_limit {
    C2D_MAX_PATH = 256,    /**< Most points on its path. */
    C2D_MAX_PUSHED = 16,   /**< Most colliders that it pushes. */
    C2D_MAX_PUSH_CHAIN = 4 /**< Most colliders that it pushes one behind another. */
};

/** Sets the defaults in @p options, whose size in bytes is @p size.
 * @fails On NULL or a size too small to hold itself.
 * @threads Any. */
C2D_API bool c2d_move_options_init(c2d_move_options *options, size_t size);

/** Empties @p result, whose size in bytes is @p size, and leaves it with no buffers.
 * @fails On NULL or a size too small to hold itself.
 * @threads Any. */
C2D_API bool c2d_move_result_init(c2d_move_result *result, size_t size);

/** Moves a collider by (dx, dy), as far as the world lets it, without turning it or allocating.
 *
 * A mover that starts overlapping is first pushed out the shortest way. If that is too far, or
 * leads through a wall, it is crushed and stays where it is. It pushes the movers marked
 * ::C2D_COLLIDER_PUSHABLE, and moves a movable tile of a map from c2d_world_add_tilemap() one cell
 * if that cell is free. Being blocked or crushed is no failure. @p options and @p out may be NULL.
 * @fails On a stale id, a shape that cannot be a mover, a motion that is not finite, a
 * move that would leave the coordinate range, invalid options or an unknown response.
 * @threads One, while no other uses the world. Dry runs may share it with each other and with
 * queries, and may be made from a callback. */
C2D_API bool c2d_world_move(c2d_world *world, c2d_id id, float dx, float dy,
                            const c2d_move_options *options, c2d_move_result *out);

/** Turns a mover about its position by up to @p radians, as far as the world lets it, and returns
 * the angle turned. It does not allocate.
 *
 * The mover gives way to what it turns against, by at most c2d_move_options::max_push_out, and ends
 * as near as it can to where it was. With 0 there, it turns on the spot. If it stood on a floor, it
 * is set down on it again. It passes through nothing and pushes nothing. One that starts
 * overlapping is first freed, as in a move. @p out gets what a move of no length would then give,
 * after the contact that stopped the turn, if one did. @p options and @p out may be NULL.
 * @fails With 0, as c2d_world_move() does, and on an angle that is more than a full turn either
 * way.
 * @threads As c2d_world_move().
 * @since 1.1 */
C2D_API float c2d_world_turn(c2d_world *world, c2d_id id, float radians,
                             const c2d_move_options *options, c2d_move_result *out);

/** Tells whether a mover would penetrate nothing that blocks it, were it @p shape at @p pose.
 *
 * Here a NULL @p shape or @p pose is the collider's own. One-way colliders are never in the way. Of
 * @p options, which may be NULL, only the response and the filter matter.
 * @fails As c2d_world_move() does, and on a bad pose.
 * @threads Any, while none changes the world. */
C2D_API bool c2d_world_fits(const c2d_world *world, c2d_id id, const c2d_shape *shape,
                            const c2d_pose *pose, const c2d_move_options *options);

/** A mover that a platform carried or pushed. */
typedef struct c2d_passenger {
    c2d_id collider;    /**< The mover. */
    uint64_t user_data; /**< Its user data. */
    c2d_vec2 motion;    /**< How far it went. */
    /** ::C2D_ON_FLOOR if it was carried, ::C2D_PUSHED if it was in the way, and ::C2D_CRUSHED if it
     * could not get out of the way. */
    uint32_t state;
    uint32_t part; /**< The part of the platform that moved it; none if another passenger did. */
} c2d_passenger;

/** Takes a collider of any shape to @p pose, whatever is in the way, and its passengers with it.
 *
 * It travels and turns at a steady rate, the shorter way round. Passengers are movers marked
 * ::C2D_COLLIDER_RIDER or ::C2D_COLLIDER_PUSHABLE. Those that stand on the platform, or on one that
 * does, are carried, if @p options gives an up; of several floors under one, only one carries it.
 * Those in its way are pushed, however far it goes or turns. They do not turn, and are blocked as
 * in any move, so the platform may crush them.
 *
 * Lists up to @p capacity passengers, by ascending id, and returns how many there are. It allocates
 * only if there are more than 64. @p options may be NULL.
 * @fails With 0 on a stale id, a bad pose, invalid options or ::C2D_MOVE_DRY_RUN, or if memory runs
 * out.
 * @threads One, while no other uses the world. */
C2D_API size_t c2d_world_move_platform(c2d_world *world, c2d_id id, const c2d_pose *pose,
                                       const c2d_move_options *options, c2d_passenger *passengers,
                                       size_t capacity);

/** Writes where a mover touched a surface, and how that surface moves: to keep a floor's speed in a
 * jump, say, or to bounce off a moving bat.
 *
 * @p contact is a contact or the floor from a move of the mover @p id. @p from is the pose that the
 * contact's collider had one time step ago, or NULL if it stands still. Of @p options, which may be
 * NULL, only the time step matters.
 * @fails On NULL, a stale id or collider, a bad pose, invalid options, or a contact whose position
 * is out of range or whose normal is no unit vector, as a crossing's is not.
 * @threads Any, while none changes the world.
 * @since 1.1 */
C2D_API bool c2d_world_surface_motion(const c2d_world *world, c2d_id id,
                                      const c2d_move_contact *contact, const c2d_pose *from,
                                      const c2d_move_options *options, c2d_surface *out);

#ifdef __cplusplus
}
#endif

#endif
