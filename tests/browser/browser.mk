TEST_TARGETS += test-browser
.PHONY: test-browser
test-browser: all web ## Test the page and the element in Chromium, and briefly in Firefox
	node --test tests/browser/*.test.mjs
