# The core as WebAssembly, with no imports and no JavaScript glue.
EMCC ?= emcc
EMAR ?= emar
WASM_CFLAGS := -flto -DNDEBUG -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext
WASM_LDFLAGS := -sSTANDALONE_WASM --no-entry -sMALLOC=none -sALLOW_MEMORY_GROWTH \
	-sMAXIMUM_MEMORY=4GB -sINITIAL_MEMORY=1MB -sTOTAL_STACK=256KB -Wl,--stack-first
LIST_EXPORTS := s/^  \(\(pf\|wasm\)_[a-z_]*\)[^a-z_].*/-Wl,--export=\1/p

# $(call wasm_module,MODULE,DIRECTORY OF ITS OBJECTS,OPTIMISATION,SED OPTIONS FOR exports.ts)
define wasm_module
$(call core_library,$(2),$$(EMCC) $(3) $$(WASM_CFLAGS),$$(EMAR))
$(1): $$(wildcard wasm/*.c) $(2)/libperfold.a wasm/exports.ts
	$$(EMCC) $(3) $$(WASM_CFLAGS) $$(filter-out -M%,$$(PF_CFLAGS)) $$(WASM_LDFLAGS) \
		$$$$(sed -n $(4) -e '$$(LIST_EXPORTS)' wasm/exports.ts) $$(filter-out %.ts,$$^) -o $$@
endef

# The page and the npm package have the fast build. perfold-graph.js has the small one.
$(eval $(call wasm_module,build/perfold.wasm,build/wasm,-O3))
$(eval $(call wasm_module,build/perfold-small.wasm,build/wasm-small,-Oz,-e '/small build/q'))
