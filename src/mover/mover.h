/* A mover in the course of one move.
 *
 * Only c2d_advance() takes it from one position to the next, and only along a segment that is
 * exactly clear. All else (sliding, walking, stepping, pushing) is policy that chooses where to
 * aim, in doubles, and cannot make it penetrate anything. */
#ifndef C2D_MOVER_MOVER_H
#define C2D_MOVER_MOVER_H

#include "mover/cast.h"

/* The most turns that one slide or one walk takes. */
enum { C2D_MAX_TURNS = 128 };

/* A movable tile that the mover has pressed on, to be pushed once the move is over. */
typedef struct c2d_tile_push {
    c2d_id map; /* 0 for none */
    uint32_t cell;
    uint32_t contact; /* its place among the result's contacts */
    int32_t step_col, step_row;
} c2d_tile_push;

enum { C2D_RECENT_CONTACTS = 8 };

typedef struct c2d_recent_contact {
    c2d_id collider; /* 0 once it is forgotten */
    c2d_vec2 normal;
    uint32_t part; /* with C2D_MOVE_EVERY_PART, and otherwise 0 */
    uint32_t hit;  /* the mover's hit count when it was reported */
    int32_t response;
} c2d_recent_contact;

typedef struct c2d_mover {
    c2d_vec2 at;
    c2d_dvec ideal; /* where it would be if positions were not rounded */
    double elapsed; /* the share of the move that is over */
    c2d_dvec velocity;
    bool bounced;

    bool upright;    /* it knows floors from walls */
    bool persistent; /* a platform pushes it, so it slides as far as it takes to stay ahead */
    uint32_t depth;  /* how many movers are pushing it, one behind another */
    double step_height, snap_distance, corner_correction, width;

    c2d_move_result *result;
    /* The latest contacts, so that hitting one again is not reported. */
    c2d_recent_contact recent[C2D_RECENT_CONTACTS];
    uint32_t recent_count; /* of all that there have been */
    uint32_t hit_count;    /* of those, leaving out the ones that tied with another */
    c2d_id last_pushed;
    c2d_tile_push tile_push;

    uint32_t path_count;
    c2d_vec2 *path; /* room for C2D_MAX_PATH points, or NULL if only their number is wanted */
    c2d_neighbours neighbours;
} c2d_mover;

/* A state to go back to, if something that is tried does not work out. */
typedef struct c2d_checkpoint {
    c2d_vec2 at;
    c2d_dvec ideal;
    uint32_t path_count;
} c2d_checkpoint;

C2D_INLINE c2d_checkpoint c2d_mover_save(const c2d_mover *m) {
    return (c2d_checkpoint){m->at, m->ideal, m->path_count};
}

C2D_INLINE void c2d_mover_restore(c2d_mover *m, const c2d_checkpoint *checkpoint) {
    m->at = checkpoint->at;
    m->ideal = checkpoint->ideal;
    m->path_count = checkpoint->path_count;
}

/* The same for a mover that may have pushed since. It stays if something has taken its old place.
 */
C2D_INLINE void c2d_mover_fall_back(c2d_mover *m, const c2d_checkpoint *checkpoint) {
    if (m->neighbours.transaction->moved_count == 0 ||
        c2d_mover_is_clear(&m->neighbours, checkpoint->at)) {
        c2d_mover_restore(m, checkpoint);
    }
}

C2D_INLINE c2d_dvec c2d_moved_since(const c2d_mover *m, const c2d_checkpoint *checkpoint) {
    return c2d_sub(c2d_widen(m->at), c2d_widen(checkpoint->at));
}

/* Adds a position to the path, for which there must be room, and puts the mover there. */
C2D_INLINE void c2d_mover_extend_path(c2d_mover *m, c2d_vec2 position) {
    if (m->path) {
        m->path[m->path_count] = position;
    }
    m->path_count++;
    m->at = position;
}

/* Puts the mover somewhere, and starts its path there. */
C2D_INLINE void c2d_mover_place(c2d_mover *m, c2d_vec2 position) {
    m->path_count = 0;
    c2d_mover_extend_path(m, position);
    m->ideal = c2d_widen(position);
}

/* At least what rounding can do to the mover's position along a direction, and never so little as
 * to vanish beside its size. */
C2D_INLINE double c2d_mover_ulp_along(const c2d_mover *m, c2d_dvec direction) {
    double size = m->neighbours.shape.size;
    return 0x1p-23 * (fabs(direction.x) * c2d_max(fabsf(m->at.x), size) +
                      fabs(direction.y) * c2d_max(fabsf(m->at.y), size));
}

C2D_INLINE double c2d_mover_ulp(const c2d_mover *m) {
    return 0x1p-23 * c2d_max(c2d_maxf(fabsf(m->at.x), fabsf(m->at.y)), m->neighbours.shape.size);
}

/* Notes that a share of what was left of the move is over. */
C2D_INLINE void c2d_mover_elapse(c2d_mover *m, double share) {
    m->elapsed += (1 - m->elapsed) * share;
}

C2D_INLINE bool c2d_dvec_is_zero(c2d_dvec v) { return v.x == 0 && v.y == 0; }

/* Whether a motion has an upward part, beyond what rounding it to floats could give it. */
C2D_INLINE bool c2d_rises(c2d_dvec motion, c2d_dvec up) {
    return c2d_dot(motion, up) > 0x1p-22 * (fabs(motion.x * up.x) + fabs(motion.y * up.y));
}

/* mover.c */

/* The collider's shape must be able to move. The result gathers its state and contacts. */
void c2d_mover_init(c2d_mover *m, c2d_transaction *transaction, const c2d_collider *self,
                    c2d_move_result *result);

/* Finds the obstacles that a motion is likely to need. */
void c2d_mover_look_ahead(c2d_mover *m, c2d_dvec motion);

/* The longest push out of an overlap that the options allow. */
double c2d_mover_push_limit(const c2d_mover *m);

/* contacts.c */

c2d_move_contact c2d_describe_contact(const c2d_mover *m, const c2d_mover_surface *surface,
                                      uint32_t state);

/* Adds a contact to the result, and its state to the move's. False if it is there already. */
bool c2d_report_contact(c2d_mover *m, const c2d_mover_surface *surface, uint32_t state);

/* The same for a surface that was hit, and for all that was hit at that moment. `other` is a second
 * surface to list before those, or NULL. */
void c2d_report_hit(c2d_mover *m, const c2d_mover_surface *surface, uint32_t state,
                    const c2d_mover_surface *other);

/* Notes a bounce, after which hitting the same surfaces again is reported again. */
void c2d_note_bounce(c2d_mover *m);

/* Adds the walls that the mover touches. It stays where it is. */
void c2d_report_touched_walls(c2d_mover *m);

/* advance.c */

/* The float position nearest a point that is no lower than it over a surface with this normal. */
c2d_vec2 c2d_round_outward(c2d_dvec point, c2d_dvec normal, double epsilon);

/* The motion to the float position that is at least `motion` away along `normal`, give or take
 * epsilon. */
c2d_dvec c2d_motion_at_least(const c2d_mover *m, c2d_dvec motion, c2d_dvec normal);

/* Goes straight by `motion` from the ideal position, and returns false, or stops at the first thing
 * in the way and returns true. `surface` is the normal of what the mover is following, or NULL. */
bool c2d_advance(c2d_mover *m, c2d_dvec motion, const c2d_dvec *surface, c2d_mover_hit *hit);

/* slide.c */

/* C2D_ON_FLOOR, C2D_ON_WALL or C2D_ON_CEILING, for a surface that the mover is touching. */
uint32_t c2d_surface_kind(c2d_mover *m, const c2d_mover_surface *surface);

/* Moves and responds to what it meets. If it lands on a floor that it can walk on, returns true
 * with that floor, and leaves in `motion` what remains. */
bool c2d_slide(c2d_mover *m, c2d_dvec *motion, c2d_mover_surface *floor);

c2d_dvec c2d_reflect(const c2d_mover *m, c2d_dvec v, c2d_dvec normal);

/* stairs.c */

/* How far above its lowest point the mover, at a position, touches a surface. */
double c2d_contact_height(const c2d_mover *m, const c2d_mover_surface *surface, c2d_vec2 position);

/* Whether the corner that a surface is on lies within a step of the foot of the mover at a
 * position, or has steps that lead down to within one. */
bool c2d_steps_lead_down(c2d_mover *m, const c2d_mover_surface *surface, c2d_vec2 position);

/* Whether a surface is the corner of a step that the mover may walk up. A round or bevelled foot
 * meets one at a steep angle, and would otherwise slide off it. */
bool c2d_is_step_corner(c2d_mover *m, const c2d_mover_surface *surface);

/* walk.c */

/* A floor this near below the mover is touched, but for rounding. */
double c2d_touching_depth(const c2d_mover *m);

/* Lowers the mover by at most `depth` onto a floor, or leaves it where it is and returns false. */
bool c2d_snap_to_floor(c2d_mover *m, double depth, c2d_mover_surface *floor);

/* The whole of a move, from a clear position. */
void c2d_travel(c2d_mover *m, c2d_dvec motion);

/* corner_correction.c: each leaves the mover where it was if it returns false. */

/* Shifts a mover, by at most `limit` along the unit vector `aside`, to where it can go `forward`
 * past the piece that blocks it. */
bool c2d_sidestep(c2d_mover *m, const c2d_collider_piece *piece, c2d_dvec forward, c2d_dvec aside,
                  double limit);

/* Takes a mover that follows a surface over a step of a few ulps, such as rounding leaves between
 * colliders that were meant to be level. */
bool c2d_take_micro_step(c2d_mover *m, const c2d_collider_piece *piece, c2d_dvec forward,
                         c2d_dvec surface);

/* Shifts a rising mover past the corner of a ceiling. */
bool c2d_correct_corner(c2d_mover *m, const c2d_mover_surface *surface, c2d_dvec motion);

/* The mover has tried to go by `motion` along a surface from `start`, while pressing into the
 * surface by `press`. If it passed a gap that it fits, this takes it back to the first one and into
 * it, and writes the share of the motion that came before the gap. */
bool c2d_enter_gap(c2d_mover *m, const c2d_checkpoint *start, c2d_dvec motion, c2d_dvec surface,
                   double press, double *share);

/* depenetrate.c */

/* Pushes a mover that penetrates something out by at most `limit`. False if it is crushed. */
bool c2d_depenetrate(c2d_mover *m, double limit);

/* pushing.c */

typedef enum c2d_yield {
    C2D_HELD,     /* it did not move, and blocks as any surface does */
    C2D_GAVE_WAY, /* it moved, so the mover should try again */
    C2D_KEPT_PACE /* it is as far ahead as rounding lets it be */
} c2d_yield;

/* Presses on a surface with what is left of a motion. */
c2d_yield c2d_push_surface(c2d_mover *m, const c2d_mover_surface *surface, c2d_dvec motion);

/* Whether the mover's tile push, if it has one, leads to a free cell. */
bool c2d_tile_push_is_free(c2d_mover *m);

/* Makes such a push. */
void c2d_commit_tile_push(const c2d_world *world, const c2d_tile_push *push);

/* turn.c */

/* Turns a mover that is clear by up to `radians`, and returns how far it did. Its pose in
 * `neighbours` gets the new rotation. */
double c2d_turn(c2d_mover *m, double radians);

/* sensors.c */

/* Lists in the result what the mover's path crosses. */
void c2d_list_crossings(c2d_mover *m);

#endif
