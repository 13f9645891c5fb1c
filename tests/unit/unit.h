/* The one header that a unit test needs: cmocka and the shared support. */
#ifndef PERFOLD_UNIT_H
#define PERFOLD_UNIT_H

#include "support/pipeline.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Defines a test for cmocka_unit_test(name). */
#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_slice_equal(slice, string) CHECK_SAME_TEXT(string_slice(string), slice)

#endif
