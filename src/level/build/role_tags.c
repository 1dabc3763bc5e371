/* Reading tags from an item's name, class and properties. */
#include "level/build/role_tags.h"

#include "level/parse/text.h"

#include <string.h>

enum { UNSAID = -1, LONGEST_NAME = 255 };

/* A name's letters in lower case, and where its last word starts: "DeepWater 2" is "deepwater". */
typedef struct words {
    char letters[LONGEST_NAME + 1];
    size_t last;
} words;

static words split_words(const char *name) {
    words w = {.last = 0};
    size_t count = 0;
    bool after_small = false;
    bool after_letter = false;
    for (size_t i = 0; i < LONGEST_NAME && name[i]; i++) {
        char c = c2d_lower(name[i]);
        bool letter = (c >= 'a' && c <= 'z') || (unsigned char)c >= 0x80;
        if (letter) {
            w.last = !after_letter || (after_small && c != name[i]) ? count : w.last;
            w.letters[count++] = c;
        }
        after_small = letter && c == name[i];
        after_letter = letter;
    }
    return w;
}

/* The word is in the list, which ends with NULL, or is the plural of one that is. */
static bool is_one_of(const char *word, const char *const *list) {
    for (; *list; list++) {
        size_t length = strlen(*list);
        if (strncmp(word, *list, length) == 0 &&
            (word[length] == '\0' || strcmp(word + length, "s") == 0)) {
            return true;
        }
    }
    return false;
}

static int8_t sensor_role(const char *word) {
    static const char *const ladders[] = {"ladder", "climbable", NULL};
    static const char *const waters[] = {"water", NULL};
    static const char *const others[] = {"sensor", "trigger", "hazard", "lava", "spike", NULL};
    return is_one_of(word, ladders)  ? C2D_ROLE_LADDER
           : is_one_of(word, waters) ? C2D_ROLE_WATER
           : is_one_of(word, others) ? C2D_ROLE_SENSOR
                                     : UNSAID;
}

/* Only some names can make a thing solid: an object called "wall" may be a picture of one. */
static int8_t role_of_name(const char *name, bool may_be_solid) {
    static const char *const solids[] = {"solid", "wall", NULL};
    words w = split_words(name);
    if (strstr(w.letters, "oneway") || strstr(w.letters, "jumpthr")) {
        return C2D_ROLE_ONE_WAY;
    }
    int8_t sensor = sensor_role(w.letters + w.last);
    if (sensor != UNSAID || !may_be_solid) {
        return sensor;
    }
    if (strstr(w.letters, "nocolli") || strstr(w.letters, "noncolli")) {
        return C2D_ROLE_NONE;
    }
    return strstr(w.letters, "colli") || is_one_of(w.letters, solids) ? C2D_ROLE_SOLID : UNSAID;
}

static void read_names(const c2d_level_item *item, c2d_role_tags *tags) {
    static const char *const not_walls[] = {"navigation", "occluder", NULL};
    bool layer = item->kind != C2D_ITEM_OBJECT && item->kind != C2D_ITEM_TILE;
    bool tile_shape = item->parent && item->parent->kind == C2D_ITEM_TILE;
    /* A class that is the tile's is judged there, after what the tile's properties say. */
    bool inherited = item->tile && item->class_name == item->tile->class_name;
    tags->named = inherited ? UNSAID : role_of_name(item->class_name, true);
    words class_words = split_words(item->class_name);
    if (tile_shape && is_one_of(class_words.letters, not_walls)) {
        tags->named = C2D_ROLE_NONE;
    }
    tags->named_reason = layer ? "the class of its layer or group" : "its class or value name";
    if (tags->named == UNSAID) {
        tags->named = role_of_name(item->name, layer);
        tags->named_reason = layer ? "the name of its layer or group" : "its name";
    }
}

/* 1 for true, 0 for false, and UNSAID for a value that is neither. */
static int truth(const c2d_property *property) {
    if (property->number != 0) {
        return 1;
    }
    return property->type == C2D_PROPERTY_NUMBER || c2d_same_name(property->text, "false") ||
                   c2d_same_name(property->text, "0")
               ? 0
               : UNSAID;
}

static void read_property(const c2d_property *property, c2d_role_tags *tags) {
    static const char *const solids[] = {"collide", "collidable", "collision", "solid", NULL};
    static const char *const one_ways[] = {"oneway", "jumpthrough", "jumpthru", NULL};
    int value = truth(property);
    words w = split_words(property->name);
    const char *word = w.letters + (w.last == 2 && strncmp(w.letters, "is", 2) == 0 ? 2 : 0);
    int8_t role = is_one_of(word, one_ways) ? C2D_ROLE_ONE_WAY : sensor_role(word);
    if (value == UNSAID) {
        return;
    }
    if (is_one_of(word, solids)) {
        tags->stated = value ? C2D_ROLE_SOLID : C2D_ROLE_NONE;
    } else if (strcmp(word, "movable") == 0) {
        tags->movable = value;
    } else if (role != UNSAID && value && property->type != C2D_PROPERTY_NUMBER) {
        /* A ladder that is also marked as a sensor is a ladder. */
        tags->flagged =
            role == C2D_ROLE_SENSOR && tags->flagged > C2D_ROLE_ONE_WAY ? tags->flagged : role;
    } else if (role != UNSAID && !value && role == tags->flagged) {
        tags->flagged = UNSAID;
    }
}

const c2d_role_tags *c2d_item_tags(const c2d_level_item *item) {
    /* Items are const to those who read them, but none was defined const. */
    c2d_item *whole = (c2d_item *)item;
    if (!whole->tags.known) {
        c2d_role_tags tags = {.known = true, .stated = UNSAID, .flagged = UNSAID};
        if (item->base) {
            tags = *c2d_item_tags(item->base);
        }
        for (size_t i = 0; i < item->property_count; i++) {
            read_property(&item->properties[i], &tags);
        }
        read_names(item, &tags);
        whole->tags = tags;
    }
    return &whole->tags;
}
