# The core as WebAssembly, with no imports and no JavaScript glue. Each module takes one run of
# emcc: starting it for every file would cost more than the compiling.
EMCC ?= emcc
WASM_FLAGS := -DNDEBUG -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext \
	-sSTANDALONE_WASM --no-entry -sMALLOC=none -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB \
	-sINITIAL_MEMORY=1MB -sTOTAL_STACK=256KB -Wl,--stack-first
WASM_MODULES := build/perfold.wasm build/perfold-small.wasm
LIST_EXPORTS := s/^  \(\(pf\|wasm\)_[a-z_]*\)[^a-z_].*/-Wl,--export=\1/p

# The page and the npm package have the full build. perfold-graph.js has the small one.
# Browsers optimise a function only between its calls, and a large one takes them long. So in the
# full build only what is marked `inline` is inlined.
build/perfold.wasm: WASM_FLAGS += -O2 -fno-unroll-loops -fno-vectorize -fno-slp-vectorize \
	-finline-hint-functions -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=30
build/perfold-small.wasm: WASM_FLAGS += -Oz -flto -DSMALL_BUILD -DONLY_BEST_KERNEL \
	-sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=30,-Oz
build/perfold-small.wasm: LIST_EXPORTS := /small build/q; $(LIST_EXPORTS)

$(WASM_MODULES): $(CORE_SOURCES) $(wildcard wasm/*.c core/include/*.h core/src/*/*.h) wasm/exports.ts
	@mkdir -p $(@D)
	@echo "$(EMCC) -o $@"
	@$(EMCC) $(filter-out -M%,$(CORE_CFLAGS)) $(WASM_FLAGS) $(filter %.c,$^) -o $@ \
		$$(sed -n '$(LIST_EXPORTS)' wasm/exports.ts)
