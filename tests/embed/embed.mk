TEST_TARGETS += test-embed
.PHONY: test-embed
test-embed: examples npm ## Test the element as a guest of other sites, in Chromium
	node --test tests/embed/*.test.mjs
