/* Measures how much stack a call takes, by running it on a thread whose stack has been painted.
 * Include it first, for the feature macro, and link the test with Threads::Threads. */
#ifndef C2D_TESTS_SUPPORT_STACK_H
#define C2D_TESTS_SUPPORT_STACK_H

#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl*) */
#endif

#include "support/test.h"

/* What base.h promises of every call to the core. */
enum { STACK_LIMIT = 48 * 1024 };

/* Sanitizers enlarge frames, and Windows gives a thread no stack of the caller's own. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(_WIN32)
#define STACK_IS_UNMEASURABLE
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define STACK_IS_UNMEASURABLE
#endif
#endif

#ifdef STACK_IS_UNMEASURABLE

static inline size_t stack_taken_by(void (*call)(void *context), void *context) {
    call(context);
    return 0;
}

#else

#include <pthread.h>

typedef struct stack_trial {
    void (*call)(void *context);
    void *context;
    uintptr_t top;
} stack_trial;

static inline void *run_stack_trial(void *argument) {
    stack_trial *trial = argument;
    trial->top = (uintptr_t)__builtin_frame_address(0);
    trial->call(trial->context);
    return NULL;
}

/* The bytes that call(context) takes, its own frame included. It runs on another thread, so it must
 * not assert. Where stack cannot be measured, this makes the call and gives 0: to skip the test
 * from here would leak its scene, and leave out its other checks. */
static inline size_t stack_taken_by(void (*call)(void *context), void *context) {
    enum { SIZE = 1 << 18, PAINT = 0xA5 };
    void *memory = NULL;
    assert_int_equal(posix_memalign(&memory, 1 << 16, SIZE), 0);
    const unsigned char *deepest = memset(memory, PAINT, SIZE);
    stack_trial trial = {call, context, 0};
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, memory, SIZE), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run_stack_trial, &trial), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(pthread_attr_destroy(&attributes), 0);
    while (*deepest == PAINT) {
        deepest++;
    }
    size_t taken = trial.top - (uintptr_t)deepest;
    free(memory);
    assert_in_range(taken, 1, SIZE);
    return taken;
}

#endif

#endif
