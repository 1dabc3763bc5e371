#include "collide/penetration/pair_source.h"

#include "collide/penetration/inscribed.h"
#include "collide/penetration/rect_block.h"
#include "collide/penetration/solver.h"
#include "collide/penetration/tile_block.h"
#include "exact/doubles.h"

/* A search of the shapes at other poses, which hands on their parts at the true ones. */
typedef struct shifted_search {
    c2d_pair_search search;
    const c2d_operands *pair;
    c2d_pair_search *target;
} shifted_search;

static bool visit_unshifted(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    const shifted_search *s = (const shifted_search *)search;
    c2d_part true_a = *a;
    c2d_part true_b = *b;
    true_a.frame.pose = s->pair->pa;
    true_b.frame.pose = s->pair->pb;
    return s->target->visit(s->target, &true_a, &true_b);
}

/* Looks only about the end of the motion, with B at zero so that floats place A as well as they
 * can. The margin grows by what they lose: half an ulp, and far less for the sums in doubles. */
static void search_pair(c2d_mtv_source *source, c2d_pair_search *search) {
    const c2d_operands *pair = ((c2d_pair_source *)source)->pair;
    c2d_dvec motion = c2d_widen(search->scope.motion);
    if (motion.x == 0 && motion.y == 0) {
        c2d_visit_operands(pair, search);
        return;
    }
    c2d_dvec apart = {(double)pair->pa.x - pair->pb.x, (double)pair->pa.y - pair->pb.y};
    c2d_dvec end = c2d_add(apart, motion);
    double rounding = 0x1p-23 * c2d_norm1(end) + 0x1p-50 * c2d_norm1(apart) + FLT_MIN;
    c2d_operands moved = *pair;
    moved.pa.x = (float)end.x;
    moved.pa.y = (float)end.y;
    moved.pb.x = moved.pb.y = 0;
    shifted_search shifted = {
        {{.margin = search->scope.margin + rounding}, visit_unshifted}, pair, search};
    c2d_visit_operands(&moved, &shifted.search);
}

static bool pair_penetrates(c2d_mtv_source *source, const c2d_pose *pa) {
    c2d_operands moved = *((c2d_pair_source *)source)->pair;
    moved.pa = *pa;
    moved.pb = c2d_pose_from_origin(source, moved.pb);
    return c2d_shapes_penetrate(&moved);
}

/* Gathering children takes a search for each. A composite or a line, which meets a wall in many
 * places at once, would not repay that, and nor would a push across only one or two. */
static bool blocks_pay_for(const c2d_part *other) {
    return c2d_part_is_whole(other) && !other->infinite;
}

static bool enlarge_pair(const c2d_mtv_source *source, const c2d_part *a, const c2d_part *b,
                         c2d_dvec point, c2d_cspace_obstacle *out) {
    const c2d_operands *pair = ((const c2d_pair_source *)source)->pair;
    c2d_part blocks[2] = {*a, *b};
    c2d_vec2 corners[2][4];
    bool grew_a = c2d_grow_tile_block(pair->a, pair->tiles, &blocks[0], corners[0]) ||
                  (blocks_pay_for(b) &&
                   c2d_grow_rect_block(pair->a, c2d_length(point) / 2, &blocks[0], corners[0]));
    bool grew_b = c2d_grow_tile_block(pair->b, pair->tiles, &blocks[1], corners[1]) ||
                  (blocks_pay_for(a) &&
                   c2d_grow_rect_block(pair->b, c2d_length(point) / 2, &blocks[1], corners[1]));
    if (grew_a || grew_b) {
        c2d_cspace_init_about(out, &blocks[0], &blocks[1], point, 0);
    }
    return grew_a || grew_b;
}

typedef struct part_countdown {
    c2d_search search;
    uint32_t left;
} part_countdown;

static bool count_part_down(c2d_search *search, const c2d_part *part) {
    (void)part;
    return ((part_countdown *)search)->left-- > 0;
}

static bool pair_has_few_parts(const c2d_mtv_source *source, uint32_t most) {
    const c2d_operands *pair = ((const c2d_pair_source *)source)->pair;
    part_countdown count = {{.scope.tiles = pair->tiles, .visit = count_part_down}, most};
    return c2d_visit_parts(pair->a, &pair->pa, &count.search) &&
           c2d_visit_parts(pair->b, &pair->pb, &count.search);
}

static float exact_origin(float a, float b) { return c2d_sum_is_exact(a, -b, a - b) ? b : 0; }

c2d_pair_source c2d_pair_source_of(const c2d_operands *pair) {
    return (c2d_pair_source){
        {.search = search_pair,
         .penetrates = c2d_has_junctions(pair) ? pair_penetrates : NULL,
         .enlarge = enlarge_pair,
         .has_few_parts = pair_has_few_parts,
         .origin = {exact_origin(pair->pa.x, pair->pb.x), exact_origin(pair->pa.y, pair->pb.y)}},
        pair};
}

bool c2d_composites_collide(const c2d_operands *pair, c2d_contact *out) {
    c2d_pair_source source = c2d_pair_source_of(pair);
    c2d_mtv push;
    if (!c2d_find_mtv(&source.source, &push)) {
        return false;
    }
    /* A shape with area fits no seam, unless it is thinner than the search can resolve. */
    if (push.is_tight && !source.source.penetrates) {
        source.source.penetrates = pair_penetrates;
        c2d_find_mtv(&source.source, &push);
    }
    *out = push.contact;
    return true;
}
