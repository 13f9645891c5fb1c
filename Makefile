# perfold. `make help` lists the targets. Each part keeps its rules in a .mk file of its own.
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

VERSION := $(shell sed -n 's/^.define PF_VERSION "\(.*\)"/\1/p' core/include/perfold.h)

CFLAGS ?= -O2 -g
PF_CFLAGS := -std=c11 -Wall -Wextra -Wconversion -Wshadow -Wvla -Icore/include -MMD -MP
CORE_CFLAGS := $(PF_CFLAGS) -Icore/src
CORE_SOURCES := $(wildcard core/src/*/*.c)

# $(call core_library,DIRECTORY,COMPILER AND FLAGS,ARCHIVER) gives one configuration of the core
# its own DIRECTORY/libperfold.a.
define core_library
$(1)/core/src/%.o: core/src/%.c
	@mkdir -p $$(@D)
	$(2) $$(CORE_CFLAGS) -c $$< -o $$@
$(1)/libperfold.a: $$(CORE_SOURCES:%.c=$(1)/%.o)
	rm -f $$@
	$(3) rcs $$@ $$^
-include $$(CORE_SOURCES:%.c=$(1)/%.d)
endef

$(eval $(call core_library,build,$$(CC) $$(CPPFLAGS) $$(CFLAGS),$$(AR)))

.PHONY: all clean
all: build/libperfold.a ## Build the command and the library

clean: ## Remove everything that was built
	rm -rf build

include $(wildcard core/*/*.mk wasm/*.mk web/*.mk fuzz/*.mk tests/*.mk tests/*/*.mk)
