# build/perfold.wasm: the core with no imports and no JavaScript glue.
EMCC ?= emcc
EMAR ?= emar
WASM_CFLAGS := -O3 -flto -DNDEBUG -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext
WASM_LDFLAGS := -sSTANDALONE_WASM --no-entry -sMALLOC=none -sALLOW_MEMORY_GROWTH \
	-sMAXIMUM_MEMORY=4GB -sINITIAL_MEMORY=1MB -sTOTAL_STACK=256KB -Wl,--stack-first
WASM_EXPORTS = $(shell sed -n 's/^  \(\(pf\|wasm\)_[a-z_]*\)[^a-z_].*/\1/p' wasm/exports.ts)

$(eval $(call core_library,build/wasm,$$(EMCC) $$(WASM_CFLAGS),$$(EMAR)))

build/perfold.wasm: $(wildcard wasm/*.c) build/wasm/libperfold.a wasm/exports.ts
	$(EMCC) $(WASM_CFLAGS) $(filter-out -M%,$(PF_CFLAGS)) $(WASM_LDFLAGS) \
		$(WASM_EXPORTS:%=-Wl,--export=%) $(filter-out %.ts,$^) -o $@
