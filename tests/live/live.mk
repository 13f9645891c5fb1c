TEST_TARGETS += test-live
.PHONY: test-live
test-live: build/perfold ## Record programs with the installed perf, and compare with its own reports
	node --test tests/live/*.test.mjs
