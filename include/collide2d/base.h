/** @file
 * Vectors, poses, errors, memory and the version: what every other header builds on.
 *
 * A call that fails returns NULL, false, 0 or a negative distance, changes nothing, and sets a
 * code and a message for the calling thread. Pointers must not be NULL unless a call says so.
 *
 * A call that *lists* writes at most `capacity` entries to the caller's buffer and returns the full
 * count, which may be greater. The buffer may be NULL if the capacity is 0. What a call *lends*
 * stays the library's, and is not freed by the caller.
 *
 * A struct that begins with `size` may gain fields. Give it and its `sizeof` to its `_init` call,
 * and then change what you need: a field left at zero means zero, not its default. A call reads
 * such a struct before it returns, so it may live on the stack. All other structs are frozen.
 *
 * No call of the core takes more than 48 KB of stack, besides what the caller's callbacks take.
 */
#ifndef C2D_BASE_H
#define C2D_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** @cond */
#if defined(__GNUC__) && !defined(_WIN32)
#define C2D_API __attribute__((visibility("default")))
#else
#define C2D_API
#endif
/** @endcond */

#ifdef __cplusplus
extern "C" {
#endif

/** The version of these headers. c2d_version() gives that of the library in use. */
enum c2d_version_number {
    C2D_VERSION_MAJOR = 1, /**< Changes only if compatibility is broken. */
    C2D_VERSION_MINOR = 1, /**< Grows with additions. */
    C2D_VERSION_PATCH = 0  /**< Grows with fixes. */
};

/** Limits that hold everywhere. */
enum c2d_limit {
    C2D_MAX_COORDINATE = 1000000000 /**< Greatest magnitude of a coordinate, length or radius. */
};

/** A point or a direction. */
typedef struct c2d_vec2 {
    float x; /**< First coordinate. */
    float y; /**< Second coordinate. It may point up or down. */
} c2d_vec2;

/** An axis-aligned box. It is empty if a minimum exceeds its maximum. */
typedef struct c2d_box {
    c2d_vec2 min; /**< Least x and y. */
    c2d_vec2 max; /**< Greatest x and y. */
} c2d_box;

/** Where a shape stands. Its point (u, v) is at (c u - s v + x, s u + c v + y), unrounded.
 *
 * A NULL pose is the identity, and c = s = 0 means no rotation. Otherwise c c + s s must be within
 * 1e-4 of 1. A radius is added after the pose is applied, so it is never scaled.
 */
typedef struct c2d_pose {
    float x; /**< Translation along x. */
    float y; /**< Translation along y. */
    float c; /**< Cosine of the rotation. */
    float s; /**< Sine of the rotation. A positive one turns +x toward +y. */
} c2d_pose;

/** Why a call failed. Later versions may add codes. */
enum c2d_error {
    C2D_OK = 0,             /**< No failure since the last c2d_clear_error(). */
    C2D_ERROR_ARGUMENT = 1, /**< NULL, not finite, out of range, or of the wrong kind. */
    C2D_ERROR_MEMORY = 2,   /**< An allocation failed. */
    C2D_ERROR_LIMIT = 3,    /**< A size is past a stated limit. */
    C2D_ERROR_GEOMETRY = 4, /**< An outline crosses itself, or is otherwise no valid shape. */
    C2D_ERROR_STALE_ID = 5, /**< The id names no collider of this world. */
    C2D_ERROR_BUSY = 6,     /**< A world was changed from inside one of its callbacks. */
    C2D_ERROR_PARSE = 7,    /**< Text or a file is malformed. */
    C2D_ERROR_IO = 8        /**< A file could not be read or written. */
};

/** Gives the library's version, such as "1.0.0", in static storage.
 * @fails Never.
 * @threads Any. */
C2D_API const char *c2d_version(void);

/** Names the instruction set in use, in static storage: "scalar", "sse2", "avx2", "avx512",
 * "neon" or "simd128".
 *
 * It is chosen once, on first use. COLLIDE2D_SIMD in the environment, set to one of these names,
 * caps it. Results are the same on all of them. Later versions may add names.
 * @fails Never.
 * @threads Any. */
C2D_API const char *c2d_simd_name(void);

/** Writes to @p out the pose at (@p x, @p y) turned by @p radians.
 *
 * The sine and cosine are the same on every platform, and the float nearest a whole number of
 * quarter turns gives exactly 0 and 1 or -1.
 * @fails If a number is not finite or is out of range.
 * @threads Any. */
C2D_API bool c2d_pose_set(c2d_pose *out, float x, float y, float radians);

/** Gives the ::c2d_error of this thread's latest failure, or 0.
 *
 * Calls that succeed leave it alone, so one check a frame tells misses from failures.
 * @fails Never.
 * @threads Any; each thread has its own. */
C2D_API int32_t c2d_last_error(void);

/** Describes this thread's latest failure: the function, the argument and the cause, or "".
 *
 * The library owns the text, which lasts until the thread's next failure or c2d_clear_error().
 * @fails Never.
 * @threads Any; each thread has its own. */
C2D_API const char *c2d_last_error_message(void);

/** Forgets this thread's latest failure.
 * @fails Never.
 * @threads Any; each thread has its own. */
C2D_API void c2d_clear_error(void);

/** Hears of a failure, on the thread where it happened. @p message lasts only for the call. */
typedef void (*c2d_error_handler)(void *context, int32_t code, const char *message);

/** Has @p handler called with @p context on every failure in the process. NULL removes it.
 * @fails Never.
 * @threads Only while no other thread uses the library. */
C2D_API void c2d_set_error_handler(c2d_error_handler handler, void *context);

/** Records a failure as the library's own calls do, for code built on top of it.
 *
 * @p message is copied, up to 511 bytes, and may be NULL. A @p code of 0 is ignored.
 * @fails Never.
 * @threads Any. */
C2D_API void c2d_report_error(int32_t code, const char *message);

/** Allocates (@p block is NULL), resizes or frees (@p size is 0), as realloc() and free() do.
 *
 * It returns memory aligned as malloc()'s is, or NULL with @p block left as it was.
 */
typedef void *(*c2d_allocator)(void *context, void *block, size_t size);

/** Sends all the library's allocations to @p allocator. NULL restores the C library's.
 *
 * Blocks are freed through the allocator in force at the time, so change it only while none lives.
 * @fails Never.
 * @threads Only while no other thread uses the library. */
C2D_API void c2d_set_allocator(c2d_allocator allocator, void *context);

/** Resizes @p block to @p size bytes with the library's allocator, or allocates if it is NULL.
 *
 * The caller owns the result and frees it with c2d_free(). A size of 0 counts as 1.
 * @fails With NULL if memory runs out; @p block is then unchanged.
 * @threads Any, if the allocator allows. */
C2D_API void *c2d_realloc(void *block, size_t size);

/** Frees a block from c2d_realloc(). NULL is ignored.
 * @fails Never.
 * @threads Any, if the allocator allows. */
C2D_API void c2d_free(void *block);

#ifdef __cplusplus
}
#endif

#endif
