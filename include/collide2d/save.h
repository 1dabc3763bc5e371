/** @file
 * Saving a world to bytes, and loading it again: for a saved game, or a player who joins late.
 *
 * The format is the same on every platform, and every later version of the library reads it.
 */
#ifndef C2D_SAVE_H
#define C2D_SAVE_H

#include <collide2d/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Writes all of a world's state to @p bytes, and returns how many bytes that takes.
 *
 * If that is more than @p capacity, the buffer holds nothing of use. The same state gives the same
 * bytes. User data is saved as a number, so a pointer in it means nothing to another process.
 * @fails With 0 on NULL, or if memory runs out.
 * @threads Any, while none changes the world or its tile maps.
 * @since 1.1 */
C2D_API size_t c2d_world_save(const c2d_world *world, void *bytes, size_t capacity);

/** Makes a world from the @p size bytes of c2d_world_save(), which the caller frees.
 *
 * It has the same ids, results and pending events, and the same calls give the same bits. Its
 * shapes are new, and are shared as they were. With NULL @p options it has the saved
 * c2d_world_options::max_pairs and no parallel-for. The bytes need no alignment and no trust: the
 * memory taken is in proportion to their number, and to the crossings of any filled polygons.
 * @fails With NULL on invalid options, if memory runs out, and with ::C2D_ERROR_PARSE on bytes that
 * are truncated, damaged, invalid, or use something that a later version brought.
 * @threads Any.
 * @since 1.1 */
C2D_API c2d_world *c2d_world_load(const void *bytes, size_t size, const c2d_world_options *options);

#ifdef __cplusplus
}
#endif

#endif
