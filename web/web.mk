# The page, the element and the npm package.
NODE_MODULES := web/node_modules/.package-lock.json
NODE_BIN := web/node_modules/.bin

$(NODE_MODULES): web/package.json web/package-lock.json
	cd web && npm ci --ignore-scripts
	touch $@

.PHONY: lint-web format-web
lint-web: $(NODE_MODULES)
	$(NODE_BIN)/biome ci --error-on-warnings
	$(NODE_BIN)/tsc -p web

format-web: $(NODE_MODULES)
	$(NODE_BIN)/biome check --write
