// Usage: node serve.mjs FOLDER PORT
// Serves the built page to this machine alone. If the port is taken, it picks a free one.
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const HOST = "127.0.0.1";
const CONTENT_TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
};

const [folder, port] = process.argv.slice(2);

/** Only a name that the folder lists is read, so no path leads out of it. */
async function readListed(name) {
  return (await readdir(folder)).includes(name) ? readFile(join(folder, name)) : undefined;
}

const server = createServer(async (request, response) => {
  const name = request.url.split("?")[0].slice(1) || "index.html";
  const body = await readListed(name).catch(() => undefined);
  if (body === undefined) {
    response.writeHead(404, { "content-type": "text/plain" }).end("Not found\n");
    return;
  }
  const type = CONTENT_TYPES[extname(name)] ?? "application/octet-stream";
  response.writeHead(200, { "content-type": type, "cache-control": "no-cache" }).end(body);
});

server.on("error", (error) => {
  if (error.code !== "EADDRINUSE") throw error;
  server.listen(0, HOST);
});
server.on("listening", () => {
  const url = `http://${HOST}:${server.address().port}/`;
  console.log(`perfold is at ${url}\nThe example:  ${url}#example\nCtrl-C stops the server.`);
});
server.listen(Number(port), HOST);
