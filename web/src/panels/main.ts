// perfold-panels.js
import { installPanels } from "./install.ts";
import { panelsKey } from "./key.ts";

Reflect.set(globalThis, panelsKey, installPanels);
