// Gates an agent of the Claude Agent SDK, in-process: node example.mjs "Write calc.py"
import { query } from "@anthropic-ai/claude-agent-sdk";
import { hookCallback } from "portao";

const cwd = process.cwd();
const gate = [{ hooks: [hookCallback({ env: { ...process.env, CLAUDE_PROJECT_DIR: cwd } })] }];
const hooks = { PreToolUse: gate, PostToolUse: gate, PostToolUseFailure: gate, Stop: gate, SubagentStop: gate };

for await (const message of query({ prompt: process.argv[2], options: { cwd, hooks } })) {
  if (message.type === "result" && message.subtype === "success") console.log(message.result);
}
