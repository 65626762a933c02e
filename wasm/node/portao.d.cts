export interface Options {
  /** The hook's working directory, from which it finds the project. Default: the process's. */
  dir?: string;
  /** The hook's environment. Default: `process.env`. */
  env?: Record<string, string | undefined>;
  /** Flags of `portao hook`, such as `["--lang", "en"]`. */
  flags?: readonly string[];
  /** The path of portao.wasm. Default: the one that comes with this file. */
  module?: string;
  /** Takes what the hook would print on stderr. Default: print it there. */
  onNotice?: (text: string) => void;
}

/** The gate's answer, in the format of the agent that sent the event. It is `{}` if there is no objection. */
export interface Answer {
  decision?: string;
  reason?: string;
  systemMessage?: string;
  /** GitHub Copilot's denial. */
  permissionDecision?: "deny";
  permissionDecisionReason?: string;
  hookSpecificOutput?: ClaudeAnswer["hookSpecificOutput"];
}

/** The answer to an event of Claude Code. */
export interface ClaudeAnswer {
  decision?: "block";
  reason?: string;
  systemMessage?: string;
  hookSpecificOutput?:
    | { hookEventName: "PreToolUse"; permissionDecision: "deny"; permissionDecisionReason: string }
    | { hookEventName: "Stop"; additionalContext: string };
}

export type HookCallback = (event: object) => Promise<ClaudeAnswer>;

/**
 * Judges one event, given as an object or as JSON, on the calling thread.
 * The module is compiled on the first call and kept.
 *
 * @throws If the module is missing or traps. The state is intact, and the next call starts afresh.
 */
export function handle(event: object | string | Uint8Array, options?: Options): Answer;

/** Returns `handle` as a hook for the Claude Agent SDK. On a fault it prints one line and answers `{}`. */
export function hookCallback(options?: Options): HookCallback;
