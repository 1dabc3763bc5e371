#include "collide/penetration/sectors.h"

/* Ways out often lie along an axis or a diagonal, so no border does. */
#define FIRST_BORDER 0x2545F491U

/* Across a sector this narrow, distances along one outline differ by less than a float shows. */
enum { LEAST_SECTOR_WIDTH = 1 << 8 };

void c2d_sectors_init(c2d_sectors *sectors, double cleared) {
    const uint32_t third = UINT32_MAX / 3 + 1;
    sectors->count = 3;
    for (uint32_t i = 0; i < 3; i++) {
        sectors->list[i] = (c2d_sector){FIRST_BORDER + i * third, third, cleared};
    }
}

c2d_sector *c2d_sectors_nearest(c2d_sectors *sectors) {
    c2d_sector *nearest = sectors->list;
    for (uint32_t i = 1; i < sectors->count; i++) {
        nearest = sectors->list[i].cleared < nearest->cleared ? &sectors->list[i] : nearest;
    }
    return nearest;
}

bool c2d_sectors_split(c2d_sectors *sectors, c2d_sector *sector) {
    uint32_t vacant = 0;
    while (vacant < sectors->count && sectors->list[vacant].cleared < INFINITY) {
        vacant++;
    }
    if (sector->width <= LEAST_SECTOR_WIDTH || vacant == C2D_MAX_SECTORS) {
        return false;
    }
    sectors->count += vacant == sectors->count;
    uint32_t half = sector->width / 2;
    sector->width -= half;
    sectors->list[vacant] = (c2d_sector){sector->start + sector->width, half, sector->cleared};
    return true;
}

static c2d_dvec border_direction(uint32_t angle) {
    double share = (angle & 0x3FFFFFFFU) * 0x1p-30;
    c2d_dvec direction = c2d_unit((c2d_dvec){1 - share, share});
    for (uint32_t quarter = angle >> 30; quarter > 0; quarter--) {
        direction = c2d_left(direction);
    }
    return direction;
}

/* The disc's rim is searched like any outline, which finds again the obstacles that the last search
 * had reached. It is a little inside the cleared distance, so that none of it is free. */
void c2d_sector_fence(const c2d_sector *sector, c2d_obstacle_set *set) {
    c2d_cspace_obstacle obstacle;
    c2d_obstacle_set_clear(set);
    c2d_cspace_init_half_plane(&obstacle, c2d_neg(border_direction(sector->start)));
    c2d_obstacle_set_add_cover(set, &obstacle);
    c2d_cspace_init_half_plane(&obstacle, border_direction(sector->start + sector->width));
    c2d_obstacle_set_add_cover(set, &obstacle);
    c2d_cspace_init_disc(&obstacle, sector->cleared * (1 - C2D_RIM_INSET));
    c2d_obstacle_set_add(set, &obstacle);
    set->rim = &set->entries[set->count - 1];
}
