TEST_TARGETS += test-wasm
.PHONY: test-wasm
test-wasm: npm ## Test the WebAssembly build and the npm package under Node
	CASES='$(CASES)' node --test tests/wasm/*.test.mjs
