/* What the tests and the fuzzer of saved worlds share. It is written from the format's description,
 * and uses none of the library's code for it. */
#ifndef C2D_TESTS_WORLD_SAVED_BYTES_H
#define C2D_TESTS_WORLD_SAVED_BYTES_H

#include <collide2d/collide2d.h>
#include <stdlib.h>
#include <string.h>

typedef struct saved {
    unsigned char *bytes;
    size_t size;
} saved;

/* The caller frees the bytes. */
static inline saved save_of(const c2d_world *world) {
    size_t size = c2d_world_save(world, NULL, 0);
    saved s = {size ? malloc(size) : NULL, size};
    if (!s.bytes || c2d_world_save(world, s.bytes, size) != size) {
        abort();
    }
    return s;
}

static inline void set_word(saved s, size_t index, uint32_t word) {
    for (size_t i = 0; i < 4; i++) {
        s.bytes[4 * index + i] = (unsigned char)(word >> 8 * i);
    }
}

static inline uint32_t word_at(saved s, size_t index) {
    uint32_t word = 0;
    for (size_t i = 0; i < 4; i++) {
        word |= (uint32_t)s.bytes[4 * index + i] << 8 * i;
    }
    return word;
}

/* Makes the stated size and the checksum right. There must be at least six whole words. */
static inline void reseal(saved s) {
    set_word(s, 3, (uint32_t)s.size);
    set_word(s, 4, 0);
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < s.size - 4; i++) {
        crc ^= s.bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1) * 0xEDB88320U;
        }
    }
    set_word(s, s.size / 4 - 1, ~crc);
}

/* Whether a world that was loaded from any bytes is sound: it saves to bytes that come back the
 * same, and it can be updated, taken apart, added to and emptied. */
static inline bool is_sound_world(c2d_world *world) {
    saved first = save_of(world);
    c2d_world *again = c2d_world_load(first.bytes, first.size, NULL);
    saved second = again ? save_of(again) : (saved){NULL, 0};
    bool sound =
        again && first.size == second.size && !memcmp(first.bytes, second.bytes, first.size);
    free(first.bytes);
    free(second.bytes);
    c2d_world_free(again);
    c2d_shape *ball = c2d_circle_new(0, 0, 1);
    sound = sound && c2d_world_set_options(world, NULL) && c2d_world_update(world);
    size_t pairs = 0;
    const c2d_pair *found = c2d_world_pairs(world, &pairs);
    for (size_t i = 0; sound && i < pairs; i++) {
        c2d_pair_contact contact;
        c2d_world_contacts(world, &found[i], 1, &contact);
        sound = c2d_world_attach(world, found[i].b, 0, NULL, 0);
    }
    sound = sound && c2d_world_update(world);
    for (int i = 0; i < 8; i++) {
        sound = sound && c2d_world_has(world, c2d_world_add(world, ball, NULL, NULL));
    }
    c2d_shape_release(ball);
    for (c2d_id id = 0; sound && c2d_world_colliders(world, &id, 1) > 0;) {
        sound = c2d_world_remove(world, id);
    }
    sound = sound && c2d_world_update(world);
    c2d_world_pairs(world, &pairs);
    return sound && pairs == 0;
}

#endif
