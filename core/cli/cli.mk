# The perfold command, with its man page and shell completions.
include core/cli/symbols.mk

CLI_SOURCES := core/cli/main.c $(SYMBOLS_SOURCES) \
	$(wildcard $(patsubst %,core/cli/%/*.c,base options input analysis output commands))
CLI_CFLAGS := $(PF_CFLAGS) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Icore/cli -pthread $(SYMBOLS_CFLAGS)
CLI_LIBS := -pthread -lz -lzstd $(SYMBOLS_LIBS)

# $(call cli_program,DIRECTORY,COMPILER AND FLAGS) links DIRECTORY/perfold, with the
# DIRECTORY/libperfold.a that core_library builds.
define cli_program
$(1)/core/cli/%.o: core/cli/%.c
	@mkdir -p $$(@D)
	$(2) $$(CLI_CFLAGS) -c $$< -o $$@
$(1)/perfold: $$(CLI_SOURCES:%.c=$(1)/%.o) $(1)/libperfold.a
	$(2) $$(LDFLAGS) $$^ $$(CLI_LIBS) -o $$@
-include $$(CLI_SOURCES:%.c=$(1)/%.d)
endef

$(eval $(call cli_program,build,$$(CC) $$(CPPFLAGS) $$(CFLAGS)))

all: build/perfold

build/lint/core/cli/%: LINT_CFLAGS += -D_GNU_SOURCE -Icore/cli
