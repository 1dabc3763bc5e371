/* Searches round a mover that may be sunk in a map of cells far smaller than itself. It then covers
 * thousands, so each limb looks for its own, and those inside solid ground can be left out. Away
 * from such maps these are the ordinary searches of neighbours.h. */
#ifndef C2D_MOVER_FINE_CELLS_H
#define C2D_MOVER_FINE_CELLS_H

#include "mover/neighbours.h"

typedef struct c2d_fine_cells {
    c2d_neighbours *neighbours;
    /* The map of fine cells that was last met, or NULL if none is at the mover. */
    const c2d_shape *map;
    c2d_id collider;
} c2d_fine_cells;

c2d_fine_cells c2d_fine_cells_at(c2d_neighbours *neighbours, c2d_vec2 position);

/* As c2d_visit_pieces(). */
bool c2d_visit_fine_pieces(c2d_fine_cells *cells, c2d_piece_query *search);

/* As c2d_visit_mover_obstacles(). With `outline_only` it may leave out the inner cells. */
bool c2d_visit_fine_obstacles(c2d_fine_cells *cells, c2d_vec2 from, c2d_vec2 to, bool outline_only,
                              c2d_mover_obstacle_visitor visit, void *context);

/* As c2d_grow_tile_block(), if the part is a cell of the map that was last met. */
bool c2d_grow_fine_block(const c2d_fine_cells *cells, c2d_part *part, c2d_vec2 corners[4]);

#endif
