OBJECTS_WITHOUT_LIBDW := $(patsubst %.c,build/%.o, \
	$(filter-out $(SYMBOLS_SOURCES),$(CLI_SOURCES)) core/cli/symbols/without_libdw.c)

build/tests/perfold-without-libdw: $(OBJECTS_WITHOUT_LIBDW) build/libperfold.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(filter-out $(SYMBOLS_LIBS),$(CLI_LIBS)) -o $@

TEST_TARGETS += test-symbols
.PHONY: test-symbols
test-symbols: build/asan/perfold build/tests/perfold-without-libdw ## Test --inline, --symbolize and their roots
	node --test tests/symbols/*.test.mjs
