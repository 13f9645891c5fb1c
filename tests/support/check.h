/* Assertions for code that both the unit tests and the fuzz harnesses run. */
#ifndef PERFOLD_SUPPORT_CHECK_H
#define PERFOLD_SUPPORT_CHECK_H

/* The unit tests define it to fail the current test, and the harnesses to abort. */
_Noreturn void check_failed(const char *file, int line, const char *condition);

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))

#endif
