# Each check leaves a stamp under build/lint, so a second run looks only at what changed.
LINT_CFLAGS = -std=c11 -Wall -Wextra -Wconversion -Wshadow -Wvla -Icore/include -Icore/src -Itests
build/lint/tests/% build/lint/fuzz/% build/lint/web/%: LINT_CFLAGS += -D_DEFAULT_SOURCE

files_named = $(sort $(shell find $(wildcard .ci core wasm web fuzz tests docs) \
    -name node_modules -prune -o -type f \( $(patsubst %,-name '%' -o,$(1)) -false \) -print))
C_FILES := $(call files_named,*.c *.h *.cpp)
SHELL_FILES := .ci/run $(call files_named,*.sh *.bash)

LINT_STAMPS := $(C_FILES:%=build/lint/%.format) $(SHELL_FILES:%=build/lint/%.shellcheck) \
    $(patsubst %,build/lint/%.tidy,$(filter %.c,$(C_FILES)))

.PHONY: lint lint-c-and-shell format
lint: ## Check the format, lint and types of all code
	@$(SETUP) build lint
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) --silent --keep-going --output-sync=target \
	    lint-web lint-c-and-shell
	@echo "lint: no findings"

lint-c-and-shell: $(LINT_STAMPS)

build/lint/%.format: % .clang-format
	@mkdir -p $(@D)
	clang-format --dry-run --Werror $<
	@touch $@

build/lint/%.tidy: % .clang-tidy
	@mkdir -p $(@D)
	clang $(LINT_CFLAGS) -MM -MP -MT $@ -MF $@.d $<
	clang-tidy --quiet $< -- $(LINT_CFLAGS) -fno-caret-diagnostics
	@touch $@

build/lint/%.shellcheck: %
	@mkdir -p $(@D)
	shellcheck --external-sources $<
	@touch $@

-include $(patsubst %,%.d,$(filter %.tidy,$(LINT_STAMPS)))

format: format-web ## Format all code in place
	@clang-format -i $(C_FILES)
