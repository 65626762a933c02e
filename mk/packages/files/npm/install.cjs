// Puts this machine's binary in the place of bin/portao.exe, so that no hook waits for Node to start.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const source = `@portao/${process.platform}-${process.arch}`;
const program = process.platform === "win32" ? "portao.exe" : "portao";
const target = path.join(__dirname, "bin", "portao.exe");

try {
  // By a rename, since the old file may be a link into the package manager's store.
  fs.copyFileSync(require.resolve(`${source}/bin/${program}`), `${target}.new`);
  fs.renameSync(`${target}.new`, target);
} catch (error) {
  // The library and portao-node need no binary, so the installation goes on.
  console.warn(`portao: the command needs the package ${source} (${String(error).split("\n")[0]})`);
}
