/* Fuzzes c2d_world_load(). Each input is given a right size and checksum, to reach what is behind
 * them. */
#include "world/saved_bytes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    c2d_world_free(c2d_world_load(data, size, NULL));
    saved s = {size >= 24 ? malloc(size / 4 * 4) : NULL, size / 4 * 4};
    if (!s.bytes) {
        return 0;
    }
    memcpy(s.bytes, data, s.size);
    reseal(s);
    c2d_clear_error();
    c2d_world *world = c2d_world_load(s.bytes, s.size, NULL);
    if (world ? c2d_last_error() != C2D_OK || !is_sound_world(world)
              : c2d_last_error() != C2D_ERROR_PARSE) {
        abort();
    }
    c2d_world_free(world);
    free(s.bytes);
    return 0;
}
