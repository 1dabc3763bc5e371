/* Loads may run side by side. ThreadSanitizer watches this one. */
#include "level/levels.h"

#include <pthread.h>

/* Gives its argument if each load went as it should, and otherwise NULL. */
static void *load_each_format(void *token) {
    static const char *const paths[] = {FIXTURE("cave.tmj"), FIXTURE("cave.tmx"),
                                        FIXTURE("castle.ldtk"), FIXTURE("encodings.tmj")};
    bool fine = true;
    for (size_t i = 0; i < 5 * COUNT_OF(paths); i++) {
        c2d_level_file *file = c2d_level_file_load(paths[i % COUNT_OF(paths)], NULL);
        fine = fine && file && c2d_level_colliders(c2d_level_at(file, 0), NULL, 0) > 0;
        c2d_level_file_free(file);
        fine = fine && !try_text("{\"width\":1,", NULL) &&
               strstr(c2d_last_error_message(), ":1: malformed JSON: the file ends too early");
    }
    return fine ? token : NULL;
}

static void threads_load_and_fail_at_once(void **state) {
    (void)state;
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, load_each_format, threads), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result = NULL;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_non_null(result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_load_and_fail_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
