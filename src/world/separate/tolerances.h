/* The tuned numbers of separation, which docs/numerics.md also lists. They decide how well and how
 * soon a crowd parts, and never whether a body is clear of a wall, which is exact. */
#ifndef C2D_WORLD_SEPARATE_TOLERANCES_H
#define C2D_WORLD_SEPARATE_TOLERANCES_H

/* Two bodies are in contact if their gap is under this share of the lesser radius. A push then
 * passes along a whole row of them within one call. */
#define C2D_CROWD_MARGIN 0.25

/* Each push is overdone by this factor, and taken back in later passes where it was too much. That
 * carries pressure across a crowd in about a tenth of the passes. */
#define C2D_CROWD_OVERRELAXATION 1.8

/* A wall is hidden by the plane of another if it sticks out by under this share of a body's radius.
 */
#define C2D_CROWD_FLUSH 0x1p-20

enum {
    /* A body of ordinary size looks at this many others, and starts this many contacts, at most. */
    C2D_CROWD_LOOKS = 128,
    C2D_CROWD_CONTACTS = 8,
    /* The most planes that steer one body. Further walls only stop it. */
    C2D_CROWD_PLANES = 6,
    /* A map's cells are fine, to a body, if its radius is more than this many of them. */
    C2D_CROWD_FINE_CELLS = 2,
    /* The bodies of a row share a search for walls while they are within this many cells. */
    C2D_CROWD_RUN = 16
};

#endif
