import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
};

async function findReply(url, root, routes) {
  const { pathname } = new URL(url, "http://127.0.0.1");
  const route = routes[pathname];
  const path = pathname.endsWith("/") ? `${pathname}index.html` : pathname;
  const type = TYPES[extname(path)] ?? "application/octet-stream";
  if (route !== undefined) return { type, ...(route.body === undefined ? { body: route } : route) };
  try {
    return { type, body: await readFile(join(root, path)) };
  } catch {
    return { type: "text/plain", status: 404, body: "Not found" };
  }
}

/**
 * Serves on a free port of 127.0.0.1. `routes` maps a path to a body or to
 * `{ body, status, headers }`, and may be changed later; other paths are files under `root`.
 * `headers` go with every reply. Resolves to `{ origin, routes, requests, close }`, where
 * `requests` lists the paths asked for so far.
 */
export async function serve({ root, routes = {}, headers = {} }) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(request.url);
    const reply = await findReply(request.url, root, routes);
    response.writeHead(reply.status ?? 200, {
      "content-type": reply.type,
      "content-length": Buffer.byteLength(reply.body),
      ...headers,
      ...reply.headers,
    });
    response.end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { origin: `http://127.0.0.1:${server.address().port}`, routes, requests, close };
}
