#include "unit/unit.h"

#include <stdlib.h>

void check_failed(const char *file, int line, const char *condition) {
    mock_assert(false, condition, file, line);
    abort();
}
