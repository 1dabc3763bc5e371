/** @file
 * Levels from Tiled, LDtk and CSV files. These calls are in a library of their own,
 * libcollide2d-level (`collide2d-level` for pkg-config, `collide2d::level` for CMake).
 *
 * Coordinates are the editor's pixels, with y pointing down. Text is UTF-8 and is never NULL.
 * Levels, items, colliders and text are lent by their ::c2d_level_file, and last until it is freed.
 * A call that any thread may make still must not run while another changes or frees the file.
 */
#ifndef C2D_LEVEL_H
#define C2D_LEVEL_H

#include <collide2d/collide2d.h>

#ifdef __cplusplus
extern "C" {
#endif

/** All that was loaded from one file and from those it refers to. */
typedef struct c2d_level_file c2d_level_file;

/** One level. A Tiled map or a CSV file has one, and an LDtk project any number. */
typedef struct c2d_level c2d_level;

/** What a tile or an object does in a game. Later versions may add roles. */
enum c2d_level_role {
    C2D_ROLE_NONE = 0,    /**< It does not collide. */
    C2D_ROLE_SOLID = 1,   /**< It blocks. */
    C2D_ROLE_ONE_WAY = 2, /**< It blocks from above, where y is less, however it is flipped. */
    C2D_ROLE_LADDER = 3,  /**< A sensor to climb. */
    C2D_ROLE_WATER = 4,   /**< A sensor to swim in. */
    C2D_ROLE_SENSOR = 5   /**< Any other sensor: a trigger or a hazard. */
};

/** The category that each role has unless c2d_level_options::categories says otherwise.
 *
 * The core's default category is 1 too, so give a game's own colliders bits from 32 up.
 */
enum c2d_level_category {
    C2D_CATEGORY_SOLID = 1,   /**< Of ::C2D_ROLE_SOLID. */
    C2D_CATEGORY_ONE_WAY = 2, /**< Of ::C2D_ROLE_ONE_WAY. */
    C2D_CATEGORY_LADDER = 4,  /**< Of ::C2D_ROLE_LADDER. */
    C2D_CATEGORY_WATER = 8,   /**< Of ::C2D_ROLE_WATER. */
    C2D_CATEGORY_SENSOR = 16  /**< Of ::C2D_ROLE_SENSOR. */
};

/** What a property holds. Later versions may add types. */
enum c2d_property_type {
    C2D_PROPERTY_TEXT = 1,   /**< A string, a colour, a path or an enum's name. */
    C2D_PROPERTY_NUMBER = 2, /**< An integer, a float or an object's id. */
    C2D_PROPERTY_BOOL = 3,   /**< True or false. */
    C2D_PROPERTY_CLASS = 4,  /**< Members with names. */
    C2D_PROPERTY_LIST = 5    /**< Members without names. */
};

/** A Tiled property, or an LDtk field or tag. A tag is a property that is true. */
typedef struct c2d_property {
    int32_t type;          /**< Its ::c2d_property_type. */
    uint32_t member_count; /**< How many members a class or a list has. */
    /** The number that #text spells, 1 for "true", and otherwise 0. */
    double number;
    const char *name;                   /**< Its name. */
    const char *text;                   /**< Its value as the file spells it. */
    const char *class_name;             /**< Its custom type, or "". */
    const struct c2d_property *members; /**< The members of a class or a list. */
} c2d_property;

/** What an item is. Later versions may add kinds. */
enum c2d_level_item_kind {
    C2D_ITEM_LEVEL = 1,        /**< A map or a level. */
    C2D_ITEM_WORLD = 2,        /**< One of the worlds of an LDtk project that has several. */
    C2D_ITEM_GROUP = 3,        /**< A group of layers. */
    C2D_ITEM_TILE_LAYER = 4,   /**< A layer of cells: tiles, an IntGrid or CSV. */
    C2D_ITEM_OBJECT_LAYER = 5, /**< A layer of objects or entities. */
    C2D_ITEM_OBJECT = 6,       /**< An object, an entity, or one of a tile's collision shapes. */
    C2D_ITEM_TILESET = 7,      /**< A tileset, or the values of an IntGrid. */
    C2D_ITEM_TILE = 8          /**< A tile or an IntGrid value. */
};

/** Anything in a level that has a name, a class or properties.
 *
 * Only the library makes items, and later versions may add fields at the end.
 */
typedef struct c2d_level_item {
    uint32_t size; /**< The struct's size in bytes. */
    int32_t kind;  /**< Its ::c2d_level_item_kind. */
    /** The editor's id: for a tile, that within its tileset; for an IntGrid value, the value. */
    uint32_t id;
    uint32_t visible; /**< 0 if it or a group or layer around it is hidden, else 1. */
    /** An object's ::c2d_level_role; with several shapes, that of the first to collide. */
    int32_t role;
    uint32_t property_count; /**< The length of #properties. */
    uint64_t count;          /**< A layer's objects or non-empty cells, as loaded. */
    /** Where an object's anchor or pivot, or a layer's or level's origin, is in the world. */
    c2d_vec2 position;
    /** The size in pixels of an object, a tile, a finite level, or one cell of a layer. */
    c2d_vec2 extent;
    const char *name;               /**< Its name, or "". */
    const char *class_name;         /**< Its class, which an object may inherit, or "". */
    const c2d_property *properties; /**< Its own properties; see also c2d_level_property(). */
    /** The layer, group, level, world, tile or tileset that holds it, or NULL. */
    const struct c2d_level_item *parent;
    const struct c2d_level_item *tile; /**< The tile that an object shows, or NULL. */
    /** The outline in the world of a layer's object, whether or not it collides; else NULL. */
    const c2d_shape *shape;
    /** What it inherits properties from, before its tile: an object's template, or NULL.
     * @since 1.1 */
    const struct c2d_level_item *base;
} c2d_level_item;

/** What in the file a piece of geometry came from. Items that do not apply are NULL. */
typedef struct c2d_level_source {
    int32_t role;  /**< Its ::c2d_level_role. */
    int32_t col;   /**< A cell's column as the editor shows it, which may be negative. */
    int32_t row;   /**< A cell's row. */
    uint32_t cell; /**< The cell as the file has it: a GID and its flips, or an IntGrid value. */
    const c2d_level_item *layer;  /**< The layer. */
    const c2d_level_item *object; /**< The object or entity. */
    const c2d_level_item *tile;   /**< The tile or IntGrid value, of a cell or of an object. */
    const c2d_level_item *shape;  /**< Which of the tile's collision shapes. */
    const char *reason;           /**< Why it has this role, in a few words of English. */
} c2d_level_source;

/** Gives a role to all that meets each of the conditions which are not NULL.
 *
 * Names are compared whole, ignoring ASCII case. A rule that matches nothing gives a warning.
 * c2d_level_options::text_rules can select by more.
 */
typedef struct c2d_level_rule {
    int32_t role;      /**< The ::c2d_level_role to give. */
    uint32_t reserved; /**< Must be 0. */
    /** The name of the layer or of a group around it. Groups may precede it, as in "a/b". */
    const char *layer;
    /** The class of the object, shape, tile, layer or a group, or an IntGrid value's name. */
    const char *class_name;
    /** A property of one of those, of which the nearest counts. */
    const char *property;
    /** The text that #property must have. NULL takes anything but "false", "0" and "". */
    const char *value;
} c2d_level_rule;

/** Has the last word on a role. It returns @p source's own to keep it, or another.
 *
 * It is asked about each object and, once for each layer, each tile; where a tile has
 * collision shapes, about each of those. The column, the row and a cell's flips are 0.
 */
typedef int32_t (*c2d_level_classifier)(void *context, const c2d_level_source *source);

/** Supplies the file at @p path, or returns false if there is none.
 *
 * The bytes need last only until its next call or the end of the load. The path of a file that is
 * referred to has been joined to the referring file's folder and tidied, and uses "/".
 */
typedef bool (*c2d_level_reader)(void *context, const char *path, const void **data, size_t *size);

/** Flags for ::c2d_level_options. */
enum c2d_level_flag {
    C2D_LEVEL_NO_CONVENTIONS = 1 /**< Nothing collides unless a rule or the classifier says so. */
};

/** How a file is loaded. Start from c2d_level_options_init(). */
typedef struct c2d_level_options {
    uint32_t size;  /**< The struct's size in bytes. */
    uint32_t flags; /**< ::c2d_level_flag bits. Default: 0. */
    /** A CSV file's ::c2d_csv_convention. Default: 0, which tells by its text, and warns where it
     * has to guess. */
    int32_t csv_convention;
    /** How far a polygon may stray from the ellipse that it stands for. Default: 0.05. */
    float tolerance;
    c2d_vec2 csv_cell; /**< The size of a CSV file's cells. Default: 16 by 16. */
    /** Most bytes in the file and those it refers to, together. Default: 256 MiB. */
    uint64_t max_bytes;
    /** Most cells in all layers together. Default: 2^26. */
    uint64_t max_cells;
    /** Most shapes to make. Each layer, object, tile and 8 points count as one. Default: 2^21. */
    uint64_t max_shapes;
    /** The category bits of each ::c2d_level_role. Default: ::c2d_level_category. */
    uint64_t categories[8];
    /** Rules that come before the conventions. The first that matches decides. They are copied. */
    const c2d_level_rule *rules;
    size_t rule_count; /**< The length of #rules. Default: 0. */
    /** Called while loading and by c2d_level_set_cell(). Default: NULL. */
    c2d_level_classifier classify;
    c2d_level_reader read; /**< Stands in for the file system. Default: NULL. */
    void *context;         /**< Passed to #classify and #read. Default: NULL. */
    /** If set, each file that is referred to must lie in or below this folder. Default: NULL. */
    const char *root;
    /** More rules, which come after #rules and are copied too. Each is a role, a space and what it
     * selects, as in "solid Ground" or "one-way layer:Ground,tile:4-9". The program's option
     * `--solid WHAT`, which warnings offer, is the rule "solid WHAT".
     *
     * The role is solid, one-way, ladder, water, sensor or ignore. Conditions are joined by commas,
     * and all must hold. They are `layer:NAME` or, first, just the name; `class:NAME`;
     * `property:NAME` and `property:NAME=VALUE`, all as in ::c2d_level_rule; `has:NAME`, a property
     * of any value; `name:NAME`, of an object or a tile's shape; `tileset:NAME`; `group:NAME`, of
     * an IntGrid value; `tile:IDS`, `gid:IDS` and `intgrid:IDS`, with lists such as 1,4-9; and
     * `marked:yes` or `marked:no`, for whether the thing has shapes or marks of its own. In a name,
     * a backslash escapes a comma, "=" or itself. Default: NULL.
     * @since 1.1 */
    const char *const *text_rules;
    /** The length of #text_rules. Default: 0.
     * @since 1.1 */
    size_t text_rule_count;
} c2d_level_options;

/** Sets the defaults in @p options, whose size in bytes is @p size.
 * @fails On NULL or a size too small to hold itself.
 * @threads Any. */
C2D_API bool c2d_level_options_init(c2d_level_options *options, size_t size);

/** Loads a Tiled map, an LDtk project or a CSV file, told apart by their content.
 *
 * The caller frees the result with c2d_level_file_free(). @p options may be NULL. An error handler
 * may hear of an outline that the core refuses, though the load makes a warning of it and goes on.
 * @fails With NULL, naming the file, the line where known and the cause: ::C2D_ERROR_IO if a file
 * is missing, is not a regular file or is outside the root, ::C2D_ERROR_PARSE if it is malformed,
 * and ::C2D_ERROR_LIMIT past a limit. Also on an invalid option and if memory runs out.
 * @threads Any, if the callbacks allow. */
C2D_API c2d_level_file *c2d_level_file_load(const char *path, const c2d_level_options *options);

/** Loads from @p size bytes in memory, as if they were the file at @p path.
 *
 * The files that they refer to come from c2d_level_options::read alone.
 * @fails As c2d_level_file_load() does.
 * @threads Any, if the callbacks allow. */
C2D_API c2d_level_file *c2d_level_file_parse(const void *data, size_t size, const char *path,
                                             const c2d_level_options *options);

/** Frees a file and its levels. Worlds keep the colliders that were added. NULL is ignored.
 * @fails Never.
 * @threads One, while no other uses the file. */
C2D_API void c2d_level_file_free(c2d_level_file *file);

/** Lends up to @p capacity warnings, and returns how many there are.
 * @fails With 0 on NULL.
 * @threads Any. */
C2D_API size_t c2d_level_file_warnings(const c2d_level_file *file, const char **warnings,
                                       size_t capacity);

/** Gives the number of levels in a file.
 * @fails With 0 on NULL.
 * @threads Any. */
C2D_API size_t c2d_level_count(const c2d_level_file *file);

/** Lends the level at @p index, counted from 0 in the file's order.
 * @fails With NULL on NULL or an index past the last.
 * @threads Any. */
C2D_API c2d_level *c2d_level_at(c2d_level_file *file, size_t index);

/** Lends the first level called @p name, which may be written "world/level".
 * @fails With NULL on NULL or if there is none.
 * @threads Any. */
C2D_API c2d_level *c2d_level_find(c2d_level_file *file, const char *name);

/** Lends the item that holds a level's own name, place, size and properties.
 * @fails With NULL on NULL.
 * @threads Any. */
C2D_API const c2d_level_item *c2d_level_info(const c2d_level *level);

/** Lends up to @p capacity tile and object layers, in the file's order, and returns how many there
 * are. Unless @p name is NULL, it lists only those that c2d_level_rule::layer would match.
 * @fails With 0 on NULL.
 * @threads Any. */
C2D_API size_t c2d_level_layers(const c2d_level *level, const char *name,
                                const c2d_level_item **layers, size_t capacity);

/** Lends up to @p capacity objects or entities, colliding or not, and returns how many there are.
 * Unless @p name is NULL, it lists only those of that name or class, ignoring ASCII case.
 * @fails With 0 on NULL.
 * @threads Any. */
C2D_API size_t c2d_level_objects(const c2d_level *level, const char *name,
                                 const c2d_level_item **objects, size_t capacity);

/** Lends an item's property, or returns NULL if it has none of that name.
 *
 * An object inherits from its template and then its tile. "a.b" also names member b of a.
 * @fails With NULL on NULL.
 * @threads Any. */
C2D_API const c2d_property *c2d_level_property(const c2d_level_item *item, const char *name);

/** Adds all that collides in @p level to @p world, as static colliders.
 *
 * The level remembers their ids for c2d_level_identify(), in place of any from an earlier call.
 * Tile maps are added as by c2d_world_add_tilemap(), with the categories of all roles. Each
 * collider's user data is 0, so count a game's own from 1.
 * @fails On NULL, and as c2d_world_add() does; the world then holds none of them.
 * @threads One, while no other uses the level or the world. */
C2D_API bool c2d_level_add_to_world(c2d_level *level, c2d_world *world);

/** Makes colliders that @p world already has the level's own: for a world from c2d_world_load().
 *
 * @p ids are the c2d_level_collider::id of all @p count of the level's colliders, in order, as they
 * were when the world was saved. Some may have been removed. The level gives up its tile maps for
 * the world's, so c2d_level_identify() and c2d_level_set_cell() work on those.
 * @fails On NULL, a wrong count, an id whose collider is not the tile map that it should be, or if
 * memory runs out.
 * @threads One, while no other uses the level or the world.
 * @since 1.1 */
C2D_API bool c2d_level_adopt(c2d_level *level, c2d_world *world, const c2d_id *ids, size_t count);

/** Removes from @p world those of the colliders last added from @p level that it still holds.
 * @fails On NULL, and as c2d_world_remove() does.
 * @threads One, while no other uses the level or the world. */
C2D_API bool c2d_level_remove_from_world(c2d_level *level, c2d_world *world);

/** Tells whether collider @p id is one of the level's and, if so, writes what was hit.
 *
 * @p part and @p subpart come from a hit or a contact. Without a part, only the layer or the
 * object is known.
 * @fails On NULL or a part that the collider does not have.
 * @threads Any. */
C2D_API bool c2d_level_identify(const c2d_level *level, c2d_id id, uint32_t part, uint32_t subpart,
                                c2d_level_source *out);

/** One shape of a level, for use with or without a world.
 *
 * Only the library makes these, and later versions may add fields at the end.
 */
typedef struct c2d_level_collider {
    uint32_t size; /**< The struct's size in bytes. */
    /** Its ::c2d_level_role. A tile map counts as solid, and each of its tiles has its own. */
    int32_t role;
    int32_t col;      /**< The layer's column at which a tile map starts. */
    int32_t row;      /**< The layer's row at which a tile map starts. */
    c2d_pose pose;    /**< Where it stands. */
    c2d_id id;        /**< Its id from c2d_level_add_to_world(), or 0. */
    c2d_shape *shape; /**< A tile map for an orthogonal layer, which the caller may edit. */
    const c2d_level_item *item; /**< The tile layer or the object that it came from. */
} c2d_level_collider;

/** Lends up to @p capacity of a level's colliders, and returns how many there are.
 * @fails With 0 on NULL.
 * @threads Any. */
C2D_API size_t c2d_level_colliders(const c2d_level *level, const c2d_level_collider **colliders,
                                   size_t capacity);

/** Writes what a part of a collider's shape came from, as c2d_level_identify() does.
 * @fails On NULL or a part that the collider does not have.
 * @threads Any. */
C2D_API bool c2d_level_collider_source(const c2d_level_collider *collider, uint32_t part,
                                       uint32_t subpart, c2d_level_source *out);

/** Tells whether a cell of a tile layer holds a tile, colliding or not, and if so writes which.
 * @fails On NULL or an item that is no tile layer.
 * @threads Any. */
C2D_API bool c2d_level_get_cell(const c2d_level_item *layer, int32_t col, int32_t row,
                                c2d_level_source *out);

/** Changes a cell of an orthogonal layer, with the shapes and role that loading would have given.
 *
 * @p cell is as in c2d_level_source::cell, and 0 empties it. Worlds see the change at once.
 * @fails On NULL, another level's layer, a layer that is not orthogonal, a cell outside the layer's
 * data, a GID of no tileset, a colliding tile for which the layer has no tile map, or if memory
 * runs out.
 * @threads One, while no other uses the file or a world that holds the level. */
C2D_API bool c2d_level_set_cell(c2d_level *level, const c2d_level_item *layer, int32_t col,
                                int32_t row, uint32_t cell);

/** How many of a layer's cells or objects were given one role for one reason. */
typedef struct c2d_level_tally {
    int32_t role;       /**< The ::c2d_level_role. */
    uint32_t count;     /**< How many. One with shapes of several roles counts under each. */
    const char *reason; /**< As in c2d_level_source::reason. */
} c2d_level_tally;

/** Lists up to @p capacity tallies of a layer as it was loaded, and returns how many there are.
 * @fails With 0 on NULL or an item that is no layer.
 * @threads Any. */
C2D_API size_t c2d_level_tallies(const c2d_level_item *layer, c2d_level_tally *tallies,
                                 size_t capacity);

/** Names a role, in static storage: "none", "solid", "one-way", "ladder", "water" or "sensor".
 * @fails Never; a number that is no role gives NULL.
 * @threads Any. */
C2D_API const char *c2d_level_role_name(int32_t role);

#ifdef __cplusplus
}
#endif

#endif
