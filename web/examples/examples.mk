# Each example is built in a copy of its folder, which gets the scripts and a profile as an
# author's own site would.
EXAMPLE_ASSETS = build/web/perfold-*.js web/src/page/example/example.perf.gz
EXAMPLE_PAGES := $(patsubst %,build/examples/%/index.html,plain mkdocs sphinx)

.PHONY: examples
examples: $(EXAMPLE_PAGES) ## Build the embedding examples, in build/examples

$(EXAMPLE_PAGES): build/web/index.html $(shell find web/examples -type f)

# $(call copy_example,NAME,COPY,FOLDER OF THE ASSETS)
copy_example = rm -rf $(2) && mkdir -p $(2)/$(3) && cp -R web/examples/$(1)/. $(2) && \
	cp $(EXAMPLE_ASSETS) $(2)/$(3)

build/examples/plain/index.html:
	$(call copy_example,plain,$(@D),.)

build/examples/mkdocs/index.html:
	$(call copy_example,mkdocs,$(@D)-source,docs/assets)
	mkdocs build --quiet --strict -f $(@D)-source/mkdocs.yml -d $(abspath $(@D))

build/examples/sphinx/index.html:
	$(call copy_example,sphinx,$(@D)-source,_static)
	sphinx-build -q -W $(@D)-source $(@D)
