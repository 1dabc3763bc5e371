/* What the checks against the oracle share. */
#ifndef C2D_TESTS_COLLIDE_COMPARISONS_H
#define C2D_TESTS_COLLIDE_COMPARISONS_H

#include "support/test.h"

#include "oracle/property.h"

static inline oracle_vec widened(c2d_vec2 v) { return (oracle_vec){v.x, v.y}; }

static inline oracle_vec moved(c2d_vec2 point, double length, c2d_vec2 direction) {
    return (oracle_vec){point.x + length * direction.x, point.y + length * direction.y};
}

static inline oracle_vec stepped(oracle_vec point, double length, oracle_vec direction) {
    return (oracle_vec){point.x + length * direction.x, point.y + length * direction.y};
}

static inline double length_of(c2d_vec2 v) { return hypot((double)v.x, (double)v.y); }

static inline double dot_of(c2d_vec2 a, c2d_vec2 b) {
    return (double)a.x * b.x + (double)a.y * b.y;
}

static inline double gap_between(c2d_vec2 a, c2d_vec2 b) {
    return hypot((double)a.x - b.x, (double)a.y - b.y);
}

/* Both are false for NaN. */
static inline bool is_within(double value, double tolerance) { return fabs(value) <= tolerance; }
static inline bool is_unit(c2d_vec2 v) { return is_within(length_of(v) - 1, 1e-6); }

static inline bool is_on(const oracle_operand *operand, oracle_vec point, double tolerance) {
    return isfinite(point.x + point.y) &&
           oracle_distance_to(operand->body, point, NULL) <= tolerance;
}

typedef bool part_test(const oracle_operand *operand, oracle_vec point, uint32_t part,
                       uint32_t subpart, double tolerance);

static inline bool is_on_part(const oracle_operand *operand, oracle_vec point, uint32_t part,
                              uint32_t subpart, double tolerance) {
    return oracle_distance_to(operand->body, point, (uint32_t[]){part, subpart}) <= tolerance;
}

/* For a point that may be inside a polygon, and so need not be on the edge that is named. */
static inline bool is_in_part(const oracle_operand *operand, oracle_vec point, uint32_t part,
                              uint32_t subpart, double tolerance) {
    return oracle_distance_to_outline(operand->body, point, (uint32_t[]){part, subpart}) <=
           tolerance;
}

static inline c2d_pose pose_of(const oracle_operand *operand) {
    c2d_pose pose = operand->pose ? *operand->pose : (c2d_pose){0};
    pose.c = pose.c == 0 && pose.s == 0 ? 1 : pose.c;
    return pose;
}

static inline oracle_vec in_world(const oracle_operand *operand, oracle_vec p) {
    c2d_pose pose = pose_of(operand);
    return (oracle_vec){pose.x + (pose.c * p.x - pose.s * p.y),
                        pose.y + (pose.s * p.x + pose.c * p.y)};
}

static inline bool both_convex(const oracle_case *c) {
    return oracle_is_convex(c->a.body) && oracle_is_convex(c->b.body);
}

static inline bool both_lines(const oracle_case *c) {
    return c->a.kind == ORACLE_LINE && c->b.kind == ORACLE_LINE;
}

#define OPERANDS(c) (c)->a.shape, (c)->a.pose, (c)->b.shape, (c)->b.pose
#define SWAPPED_OPERANDS(c) (c)->b.shape, (c)->b.pose, (c)->a.shape, (c)->a.pose

static inline void assert_property_holds(oracle_property property) {
    assert_int_equal(oracle_check_property(&property), 0);
}

#endif
