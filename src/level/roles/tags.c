/* Reading tags from an item's name, class and properties. */
#include "level/roles/tags.h"

#include "level/parse/text.h"
#include "level/roles/words.h"

#include <string.h>

enum { UNSAID = -1 };

static const char negations[] = "no non not un ignore disable without ";
static const char one_ways[] = "oneway onewayplatform onewaycollision jumpthrough jumpthru ";
static const char thin_floors[] = "semisolid passthrough passthru dropthrough fallthrough ";
static const char solid_flags[] = "collide collidable collideable collider collision solid ";
/* What may follow a word without changing what it is about, as in "SolidGround". */
static const char surfaces[] = "layer tile block ground floor wall terrain platform object area "
                               "collision collider ";

static bool is_negated(const c2d_words *words, size_t start) {
    return c2d_phrase_ends_at(words, start, negations);
}

/* Nothing follows the span but, at most, a word for a surface. */
static bool is_subject(const c2d_words *words, c2d_word_span span) {
    return span.end > 0 && (span.end == words->length ||
                            c2d_span_is(words, (c2d_word_span){span.end, words->length}, surfaces));
}

/* What stands before this letter, if anything, is "is" or an abbreviation, as in "ge_collide". */
static bool has_idle_prefix(const c2d_words *words, size_t start) {
    c2d_word_span prefix = {0, start};
    return start <= 2 ? !c2d_span_is(words, prefix, "on in at by to ")
                      : c2d_span_is(words, prefix, "has can ");
}

/* Leaves out any namespace, as in "engine:solid". */
static void split_unprefixed(const char *name, c2d_words *out) {
    const char *start = name;
    for (size_t i = 0; i < C2D_LONGEST_NAME && name[i]; i++) {
        start = name[i] == ':' || name[i] == '.' ? name + i + 1 : start;
    }
    c2d_split_words(start, out);
    if (out->length == 0) {
        c2d_split_words(name, out);
    }
}

/* The role of the sensor that the name ends with, and where that word is. */
static int8_t sensor_role(const c2d_words *words, c2d_word_span *span) {
    *span = c2d_find_phrase(words, "ladder climbable water sensor trigger hazard lava spike ");
    if (span->end == 0 || span->end != words->length || is_negated(words, span->start)) {
        return UNSAID;
    }
    return c2d_span_is(words, *span, "ladder climbable ") ? C2D_ROLE_LADDER
           : c2d_span_is(words, *span, "water ")          ? C2D_ROLE_WATER
                                                          : C2D_ROLE_SENSOR;
}

/* These stems are part of no other word, so they count even in "tilecollisions". */
static const char *find_collision_stem(const c2d_words *words) {
    for (const char *at = strstr(words->letters, "colli"); at; at = strstr(at + 1, "colli")) {
        const bool *boundary = &words->boundary[at - words->letters];
        if ((at[5] == 'd' || at[5] == 's') && !memchr(boundary + 1, true, 5)) {
            return at;
        }
    }
    return NULL;
}

/* Whether what stands before this letter denies what starts at it: "NoCollision", "nocollide". */
static bool is_denied(const c2d_words *words, size_t start) {
    c2d_words parted = *words;
    parted.boundary[start] = true;
    return is_negated(&parted, start);
}

static int8_t solid_role(const c2d_words *words) {
    const char *stem = find_collision_stem(words);
    if (stem) {
        return is_denied(words, (size_t)(stem - words->letters)) ? C2D_ROLE_NONE : C2D_ROLE_SOLID;
    }
    if (c2d_has_phrase(words, "nonsolid notsolid ")) {
        return C2D_ROLE_NONE;
    }
    c2d_word_span solid = c2d_find_phrase(words, "solid ");
    return is_subject(words, solid) && !is_negated(words, solid.start) &&
                   !c2d_has_phrase(words, thin_floors)
               ? C2D_ROLE_SOLID
               : UNSAID;
}

/* Only some names can make a thing solid: an object called "wall" may be a picture of one. */
static int8_t role_of_name(const char *name, bool may_be_solid) {
    c2d_words words;
    c2d_split_words(name, &words);
    c2d_word_span span = c2d_find_phrase(&words, one_ways);
    if (span.end && !is_negated(&words, span.start)) {
        return C2D_ROLE_ONE_WAY;
    }
    int8_t sensor = sensor_role(&words, &span);
    return sensor == UNSAID && may_be_solid ? solid_role(&words) : sensor;
}

static bool means_wall(const char *name) {
    c2d_words words;
    split_unprefixed(name, &words);
    return c2d_is_phrase(&words, "wall walllayer wallslayer walltile ");
}

static bool means_platform(const char *name) {
    c2d_words words;
    split_unprefixed(name, &words);
    return c2d_is_phrase(&words, "platform isplatform ") || c2d_has_phrase(&words, thin_floors);
}

static bool has_phrase(const char *name, const char *list) {
    c2d_words words;
    c2d_split_words(name, &words);
    return c2d_has_phrase(&words, list);
}

static void give_hint(c2d_role_tags *tags, c2d_hint hint, c2d_rule_key key,
                      const c2d_property *property) {
    if (tags->hint == C2D_HINT_NONE) {
        tags->hint = (uint8_t)hint;
        tags->hint_key = (uint8_t)key;
        tags->hint_property = property;
    }
}

static bool is_layer(const c2d_level_item *item) {
    return item->kind != C2D_ITEM_OBJECT && item->kind != C2D_ITEM_TILE;
}

/* Reads an item's class, its name or its value's group. A weak word never hides a better one. */
static void read_label(const c2d_level_item *item, c2d_rule_key key, c2d_role_tags *tags) {
    const char *name = c2d_item_label(item, key);
    if (!*name || (tags->named != UNSAID && !tags->weak)) {
        return;
    }
    bool may_be_solid = is_layer(item) || key != C2D_KEY_NAME;
    bool tile_shape = item->parent && item->parent->kind == C2D_ITEM_TILE;
    int8_t role = tile_shape && key == C2D_KEY_CLASS && has_phrase(name, "navigation occluder ")
                      ? C2D_ROLE_NONE
                      : role_of_name(name, may_be_solid);
    if (role != UNSAID || (tags->named == UNSAID && may_be_solid && means_wall(name))) {
        tags->weak = role == UNSAID;
        tags->named = tags->weak ? C2D_ROLE_SOLID : role;
        tags->named_key = (uint8_t)key;
    }
    if (!is_layer(item) && means_platform(name)) {
        give_hint(tags, C2D_HINT_ONE_WAY, key, NULL);
    } else if (item->kind == C2D_ITEM_TILE && has_phrase(name, "slope ")) {
        give_hint(tags, C2D_HINT_SLOPE, key, NULL);
    }
}

static void read_names(const c2d_level_item *item, c2d_role_tags *tags) {
    tags->named = UNSAID;
    tags->weak = false;
    /* A class that is the tile's is judged there, after what the tile's properties say. */
    if (!item->tile || item->class_name != item->tile->class_name) {
        read_label(item, C2D_KEY_CLASS, tags);
    }
    read_label(item, C2D_KEY_NAME, tags);
    read_label(item, C2D_KEY_GROUP, tags);
}

static bool says_one_of(const c2d_property *property, const char *list) {
    for (size_t length = 0; *list; list += length + 1) {
        length = strcspn(list, " ");
        if (c2d_name_is_span(property->text, list, length)) {
            return true;
        }
    }
    return false;
}

/* 1 for true, 0 for false, and UNSAID for a value that is no flag. */
static int truth(const c2d_property *property) {
    if (property->number == 1 || says_one_of(property, "yes on ")) {
        return 1;
    }
    bool zero = property->type == C2D_PROPERTY_NUMBER && property->number == 0;
    return zero || says_one_of(property, "false no off none 0 ") ? 0 : UNSAID;
}

/* Reads a property such as "collides", and tells whether it is one. Any number but 0 is true. */
static bool read_solid_flag(const c2d_property *property, const c2d_words *words,
                            c2d_role_tags *tags) {
    int value = property->number != 0 ? 1 : truth(property);
    c2d_word_span span = c2d_find_phrase(words, solid_flags);
    bool last = span.end > 0 && span.end == words->length;
    if (c2d_is_phrase(words, "nocollide nocollision noncolliding noncollidable nonsolid ") ||
        (last && is_negated(words, span.start))) {
        tags->stated = value == 1 ? C2D_ROLE_NONE : tags->stated;
        return true;
    }
    if (!last || c2d_phrase_ends_at(words, span.start, "on show draw debug semi ")) {
        return false;
    }
    /* Another prefix may narrow the meaning, as in "enemy_collides": the property then denies
     * nothing, and what it affirms is a guess. */
    bool plain = has_idle_prefix(words, span.start);
    if (value == 1 || (value == 0 && plain)) {
        tags->stated = value ? C2D_ROLE_SOLID : C2D_ROLE_NONE;
    }
    if (value == 1 && !plain) {
        give_hint(tags, C2D_HINT_PREFIXED, C2D_KEY_PROPERTY, property);
    } else if (value == UNSAID && plain && property->member_count == 0) {
        give_hint(tags, C2D_HINT_NO_FLAG, C2D_KEY_PROPERTY, property);
    }
    return true;
}

/* Reads a property that is named after a role other than solid, and tells whether it is one. */
static bool read_role_flag(const c2d_property *property, const c2d_words *words,
                           c2d_role_tags *tags) {
    c2d_word_span span = c2d_find_phrase(words, one_ways);
    int8_t role = is_subject(words, span) && !is_negated(words, span.start)
                      ? C2D_ROLE_ONE_WAY
                      : sensor_role(words, &span);
    /* "near_water" does not make a thing water. */
    if (role == UNSAID || (role != C2D_ROLE_ONE_WAY && !has_idle_prefix(words, span.start))) {
        return false;
    }
    int value = truth(property);
    /* A trigger's 1 is an id, and a hazard's is an amount. */
    bool amount = role == C2D_ROLE_SENSOR && c2d_is_digit(*property->text) &&
                  (property->type == C2D_PROPERTY_NUMBER || c2d_span_is(words, span, "trigger "));
    if (value == 1 && !amount) {
        /* A ladder that is also marked as a sensor is a ladder. */
        if (role != C2D_ROLE_SENSOR || tags->flagged <= C2D_ROLE_ONE_WAY) {
            tags->flagged = role;
            tags->flag = property;
        }
    } else if (value == 0 && role == tags->flagged) {
        tags->flagged = UNSAID;
    }
    if (role == C2D_ROLE_ONE_WAY) {
        tags->two_way = value == 0;
    }
    if (role == C2D_ROLE_ONE_WAY && value == UNSAID) {
        give_hint(tags, C2D_HINT_ONE_WAY, C2D_KEY_PROPERTY, property);
    }
    return true;
}

/* The value is a word such as "oneway" or "platform", rather than a text that mentions one. */
static bool value_suggests_one_way(const c2d_property *property) {
    c2d_words words;
    c2d_split_words(property->text, &words);
    return c2d_is_phrase(&words, one_ways) || c2d_is_phrase(&words, thin_floors) ||
           c2d_is_phrase(&words, "platform ");
}

static void read_property(const c2d_property *property, c2d_role_tags *tags) {
    c2d_words words;
    split_unprefixed(property->name, &words);
    int value = truth(property);
    if (value_suggests_one_way(property) || (value == 1 && means_platform(property->name))) {
        give_hint(tags, C2D_HINT_ONE_WAY, C2D_KEY_PROPERTY, property);
    }
    if (read_role_flag(property, &words, tags) || read_solid_flag(property, &words, tags)) {
        return;
    }
    if (c2d_is_phrase(&words, "movable ismovable ")) {
        tags->movable = property->number != 0 || value == 1;
    } else if (value != 0 && *property->text && c2d_has_phrase(&words, "slope ")) {
        give_hint(tags, C2D_HINT_SLOPE, C2D_KEY_PROPERTY, property);
    }
}

const c2d_role_tags *c2d_item_tags(const c2d_level_item *item) {
    /* Items are const to those who read them, but none was defined const. */
    c2d_item *whole = (c2d_item *)item;
    if (!whole->tags.known) {
        c2d_role_tags tags = {.known = true, .stated = UNSAID, .flagged = UNSAID};
        if (item->base) {
            tags = *c2d_item_tags(item->base);
            /* The item's own name, class and values may have replaced what gave the hint. */
            const c2d_property *cause = tags.hint_property;
            if (!cause || c2d_item_property(whole, cause->name) != cause) {
                tags.hint = C2D_HINT_NONE;
            }
        }
        for (size_t i = 0; i < item->property_count; i++) {
            read_property(&item->properties[i], &tags);
        }
        read_names(item, &tags);
        whole->tags = tags;
    }
    return &whole->tags;
}

bool c2d_item_is_tagged(const c2d_level_item *item) {
    const c2d_role_tags *tags = c2d_item_tags(item);
    return tags->stated != UNSAID || tags->flagged != UNSAID || tags->named != UNSAID;
}

bool c2d_item_says_solid(const c2d_level_item *item) {
    const c2d_role_tags *tags = c2d_item_tags(item);
    return tags->stated == C2D_ROLE_SOLID ||
           (tags->stated == UNSAID && tags->named == C2D_ROLE_SOLID && !tags->weak);
}

bool c2d_name_suggests_platform(const char *name) {
    return has_phrase(name, "platform ") || has_phrase(name, thin_floors);
}

bool c2d_name_suggests_pickups(const char *name) {
    return has_phrase(name, "coin gem pickup powerup collectible collectable ");
}

bool c2d_name_suggests_backdrop(const char *name) {
    return has_phrase(name, "back background backdrop bg parallax ");
}
