// Times warm in-process events, and shows memory as they go on: make bench-wasm
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { handle } = require("./portao.cjs");

const ROUNDS = 5;
const EVENTS = 2000; // in a round

const dir = fs.mkdtempSync(path.join(os.tmpdir(), "portao-bench-"));
fs.writeFileSync(path.join(dir, "calc.py"), "print(5)\n");
const options = { dir, env: { CLAUDE_PROJECT_DIR: dir } };
const common = { session_id: "bench", cwd: dir };
const run = { ...common, tool_name: "Bash", tool_input: { command: "python3 calc.py", description: "Prediction: 5" } };
const turn = [
  { ...common, hook_event_name: "PostToolUse", tool_name: "Write", tool_input: { file_path: "calc.py" } },
  { ...common, hook_event_name: "Stop" },
  { ...run, hook_event_name: "PreToolUse" },
  { ...run, hook_event_name: "PostToolUse", tool_response: { stdout: "5\n" } },
  { ...common, hook_event_name: "Stop" },
];

for (let round = 0; round <= ROUNDS; round++) {
  const start = performance.now();
  for (let i = 0; i < EVENTS; i++) {
    const blocked = handle(turn[i % turn.length], options).decision === "block";
    if (blocked !== (i % turn.length === 1)) throw new Error(`wrong verdict on event ${i}`);
  }
  const each = (performance.now() - start) / EVENTS;
  globalThis.gc?.();
  const label = round === 0 ? "warm-up" : `${round * EVENTS} events`;
  console.log(`${label.padEnd(13)} ${each.toFixed(2)} ms an event, ${(process.memoryUsage.rss() / 2 ** 20).toFixed(0)} MB resident`);
}
fs.rmSync(dir, { recursive: true });
