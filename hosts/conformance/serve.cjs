// Calls the Node library for the conformance test: one request a line in, one answer a line out.
"use strict";

const { handle } = require("../../wasm/node/portao.cjs");

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { event, ...options } = JSON.parse(line);
  let stderr = "";
  const answer = handle(event, { ...options, onNotice: (text) => (stderr += text) });
  console.log(JSON.stringify({ stdout: JSON.stringify(answer), stderr }));
});
