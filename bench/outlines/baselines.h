/* What a game does with Box2D 2.4, which has no concave shapes. Each call tells whether they touch.
 */
#ifndef C2D_BENCH_OUTLINES_BASELINES_H
#define C2D_BENCH_OUTLINES_BASELINES_H

#include <collide2d/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_FIXTURES = 12 };

/* A body of convex polygons, all within 1 of its origin. */
typedef struct fixture_body fixture_body;

fixture_body *fixture_body_new(void);
void fixture_body_add(fixture_body *body, const c2d_vec2 *points, int count);
void fixture_body_free(fixture_body *body);

/* After a test of bounding circles, finds the manifold of each pair of polygons whose boxes meet,
 * or of those up to the first that touches. B stands at the origin. */
bool fixture_bodies_touch(const fixture_body *a, const c2d_pose *pa, const fixture_body *b,
                          bool stop_at_first);

/* A chain of two-sided edges in Box2D's tree. */
typedef struct edge_terrain edge_terrain;

edge_terrain *edge_terrain_new(const c2d_vec2 *points, int count);
void edge_terrain_free(edge_terrain *terrain);

/* These find the manifold of each edge that the tree offers. The body has one polygon. */
bool circle_touches_terrain(float radius, const c2d_pose *pose, const edge_terrain *terrain);
bool body_touches_terrain(const fixture_body *body, const c2d_pose *pose,
                          const edge_terrain *terrain);

#ifdef __cplusplus
}
#endif

#endif
