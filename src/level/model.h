/* A level in the terms that all formats share. The readers fill it in, and it becomes colliders.
 *
 * Each private struct begins with the public one, so a pointer to either is a pointer to both. */
#ifndef C2D_LEVEL_MODEL_H
#define C2D_LEVEL_MODEL_H

#include "level/build/geometry.h"

enum { C2D_ROLE_COUNT = C2D_ROLE_SENSOR + 1 };

static inline bool c2d_role_is_sensor(int32_t role) { return role >= C2D_ROLE_LADDER; }

/* What a rule can select by. */
typedef enum c2d_rule_key {
    C2D_KEY_LAYER,
    C2D_KEY_CLASS,
    C2D_KEY_NAME,
    C2D_KEY_PROPERTY,
    C2D_KEY_HAS,
    C2D_KEY_TILESET,
    C2D_KEY_GROUP,
    C2D_KEY_TILE,
    C2D_KEY_GID,
    C2D_KEY_INTGRID,
    C2D_KEY_MARKED,
    C2D_KEY_COUNT
} c2d_rule_key;

static inline bool c2d_key_takes_ids(c2d_rule_key key) {
    return key >= C2D_KEY_TILE && key <= C2D_KEY_INTGRID;
}

/* Something on an item that may bear on its role, and may be worth a warning. */
typedef enum c2d_hint {
    C2D_HINT_NONE,
    C2D_HINT_ONE_WAY, /* such as "platform" */
    C2D_HINT_SLOPE,
    C2D_HINT_NO_FLAG, /* "solid" with a value that is neither true nor false */
    C2D_HINT_PREFIXED /* such as "enemy_collides" */
} c2d_hint;

/* What the conventions find on one item. Each role here is -1 if the item says nothing. */
typedef struct c2d_role_tags {
    bool known;
    bool movable;
    bool two_way;      /* it says that it is not one-way */
    int8_t stated;     /* solid or none, by a property that is true or false */
    int8_t flagged;    /* by a property that names a role */
    int8_t named;      /* by its class, its name or its value's group */
    uint8_t named_key; /* which of those, as a c2d_rule_key */
    bool weak;         /* that name is only "wall" */
    uint8_t hint, hint_key;
    const c2d_property *flag, *hint_property;
} c2d_role_tags;

/* What a role rests on. */
typedef enum c2d_basis {
    C2D_BASIS_NOTHING,
    C2D_BASIS_CALLER,
    C2D_BASIS_MARK,
    C2D_BASIS_LAYER_MARK, /* in a layer's counts, a mark that is not on the thing itself */
    C2D_BASIS_SHAPES,
    C2D_BASIS_GUESS, /* weak evidence that counts */
    C2D_BASIS_OUTRANKED_BY_LAYER,
    C2D_BASIS_OUTRANKED_BY_TILES,
    C2D_BASIS_COUNT
} c2d_basis;

/* What a level marks explicitly as solid. */
typedef struct c2d_level_marks {
    bool known;
    size_t layer_count;
    bool tile_layer; /* one of those layers has cells */
    bool tiles_known;
    bool solid_tiles[2]; /* in tile layers, and in IntGrids */
} c2d_level_marks;

typedef struct c2d_item {
    c2d_level_item info;
    c2d_file_position place;
    c2d_role_tags tags;
    uint32_t last_walk; /* to visit it once in a walk of what rules can select */
    bool warned;
} c2d_item;

typedef struct c2d_tileset {
    c2d_item item;
    c2d_xy tile_size;
    c2d_tile_style style;
    c2d_lookup tiles;            /* by id */
    bool marks_known, has_marks; /* any of them says something of its role */
} c2d_tileset;

typedef struct c2d_level_tile {
    c2d_item item;
    const c2d_tileset *tileset;
    c2d_xy size;
    bool size_guessed;
    const char *group;   /* of an IntGrid value, or NULL */
    c2d_pointers shapes; /* objects, but no points or text */
    uint64_t cost;       /* of those, each time that they are placed */
} c2d_level_tile;

typedef struct c2d_binding {
    uint32_t first_gid;
    c2d_tileset *tileset;
} c2d_binding;

/* The tilesets of a map or a template, by ascending first GID. */
typedef struct c2d_bindings {
    c2d_binding *at;
    size_t count;
} c2d_bindings;

typedef struct c2d_object {
    c2d_item item;
    c2d_editor_shape drawn;
    c2d_xy position;
    c2d_xy pivot; /* the point of the box that is at the position, as a fraction of its size */
    double rotation;
    c2d_level_tile *tile;
    uint32_t gid; /* with its flips, or 0 */
} c2d_object;

/* Points and text never collide. */
static inline bool c2d_object_is_marker(const c2d_object *object) {
    return !object->tile &&
           (object->drawn.kind == C2D_EDITOR_POINT || object->drawn.kind == C2D_EDITOR_TEXT);
}

/* One of a tile's shapes, or with NULL the whole cell or object, and why it has its role. */
typedef struct c2d_member {
    c2d_object *shape;
    const char *reason;
} c2d_member;

/* All of a tile or an object that has one role. With several members its shape is their compound.
 */
typedef struct c2d_role_group {
    int32_t role;
    size_t member_count;
    c2d_member *members;
} c2d_role_group;

/* The roles of a tile in one layer, or of an object. */
typedef struct c2d_classification {
    size_t piece_count; /* 0 if nothing collides */
    c2d_role_group *pieces;
    const char *reason; /* if nothing collides, why */
    c2d_basis basis;    /* of the first member */
} c2d_classification;

/* Tile maps hold the file's own cells where they can. From this id up they hold stand-ins for those
 * whose flips the core would place differently, or whose GIDs are this high. */
enum { C2D_FIRST_STAND_IN = 0x08000000 };

/* What one value of a cell, flips included, means in one layer. */
typedef struct c2d_variant {
    uint32_t cell;
    uint32_t stored; /* in the tile map of each piece */
    uint32_t count;  /* of cells in the block being surveyed */
    c2d_level_tile *tile;
    c2d_classification classification;
    c2d_shape **definitions; /* in an orthogonal layer, one a piece; NULL is the full cell */
} c2d_variant;

/* A rectangle of cells. In an orthogonal layer, tile map i holds each cell's piece i. */
typedef struct c2d_cell_block {
    int32_t col, row, cols, rows;
    uint32_t *cells;
    c2d_shape *maps[C2D_ROLE_COUNT - 1];
    size_t map_count;
} c2d_cell_block;

/* Also a group, which has only an item and an offset. */
typedef struct c2d_loaded_layer {
    c2d_item item;
    c2d_level *level;
    c2d_xy offset; /* in the world */
    c2d_tile_grid tile_grid;
    c2d_bindings tilesets;
    bool holds_values; /* rather than pictures: an IntGrid or CSV */
    bool is_csv;
    c2d_basis standing;               /* of weak evidence here, once there has been any */
    uint64_t counts[C2D_BASIS_COUNT]; /* of cells or objects, as loaded */
    c2d_pointers blocks, objects;
    c2d_lookup variants;    /* by cell */
    c2d_pointers stand_ins; /* variants, from C2D_FIRST_STAND_IN up */
    c2d_pointers tallies;
} c2d_loaded_layer;

/* A child of the compound that holds one role of a layer that is not orthogonal. */
typedef struct c2d_placed_cell {
    int32_t col, row;
    const c2d_variant *variant;
    const c2d_role_group *piece;
} c2d_placed_cell;

/* A tile map has a block, a compound of cells has cells, and an object has a piece. */
typedef struct c2d_level_body {
    c2d_level_collider info;
    const c2d_loaded_layer *layer;
    const c2d_cell_block *block;
    size_t map_index;
    c2d_pointers cells;
    const c2d_role_group *piece;
} c2d_level_body;

struct c2d_level {
    c2d_item item;
    c2d_level_file *file;
    c2d_pointers layers, bodies;
    c2d_lookup bodies_by_id;
    c2d_level_marks marks;
};

struct c2d_level_file {
    c2d_loader loader;
    c2d_pointers levels;
    uint32_t walk_count;
};

/* Makes a zeroed struct of `size` bytes that begins with an item, or fails with NULL. */
void *c2d_item_new(c2d_loader *loader, size_t size, int32_t kind, const c2d_item *parent,
                   uint32_t line);
c2d_level *c2d_level_new(c2d_level_file *file, const c2d_item *world, uint32_t line);
c2d_loaded_layer *c2d_layer_new(c2d_level *level, int32_t kind, const c2d_item *parent,
                                uint32_t line);

/* Each finds a tile, and makes a plain one if the file does not describe it, or fails with NULL. */
c2d_level_tile *c2d_tileset_tile(c2d_loader *loader, c2d_tileset *tileset, uint32_t id);
c2d_level_tile *c2d_gid_tile(c2d_loader *loader, c2d_bindings tilesets, uint32_t gid,
                             uint32_t line);

/* The tileset that owns a GID, or NULL. */
const c2d_binding *c2d_gid_binding(c2d_bindings tilesets, uint32_t gid);

/* Gives a layer one tileset, numbered from `first_gid`. NULL makes one that describes no tile. */
bool c2d_layer_bind(c2d_loaded_layer *layer, c2d_tileset *tileset, uint32_t first_gid);

/* Sets a property's number from its text. */
void c2d_property_evaluate(c2d_property *property);
const c2d_property *c2d_item_property(const c2d_item *item, const char *name);

/* An item's class or name, or a tile's tileset or value group, as the key says; otherwise "". */
const char *c2d_item_label(const c2d_level_item *item, c2d_rule_key key);

/* The layer or a group around it has this name, which groups may precede. */
bool c2d_layer_is_named(const c2d_level_item *layer, const char *name);

/* The item has this name, or its parents' names and its own spell this path. */
bool c2d_item_has_path(const c2d_level_item *item, const char *path);

/* Adds a block, whose cells are in the loader's arena. */
bool c2d_layer_add_block(c2d_loaded_layer *layer, c2d_cell_block block);

/* Copies chunks into blocks that take at most twice their room. It reorders the chunks. */
bool c2d_layer_gather(c2d_loaded_layer *layer, c2d_cell_block *chunks, size_t count);

#endif
