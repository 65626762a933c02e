#!/usr/bin/env node
// portao's hook on Node's WASI, as a command and as a library. The gate itself is portao.wasm.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

/** @import { Answer, ClaudeAnswer, HookCallback, Options } from "./portao.d.cts" */

const USAGE = `Usage: portao-node hook [--module FILE] [--lang pt|en] [--no-prediction]

Handles the agent's event on standard input as "portao hook" does, by running
portao.wasm: the one beside this file or in ../../bin, or FILE. The exit status is always 0.

Example:
  echo '{"hook_event_name":"Stop","session_id":"demo"}' | portao-node hook
`;
const FIX = "put portao.wasm from `make build` beside the wrapper, or pass --module FILE";

// Go's names for Node's, where they differ.
/** @type {Record<string, string>} */
const GO_NAMES = { win32: "windows", sunos: "solaris", x64: "amd64", ia32: "386" };
// One event is too short to repay optimising, or checking functions that it never calls.
const V8_FLAGS = "--no-wasm-tier-up --no-wasm-dynamic-tiering --wasm-lazy-validation";
// An instance's memory never shrinks, so one that has grown past this is dropped.
const MAX_IDLE_MEMORY = 96 << 20;
// Where the gate keeps what belongs to no project.
const PRIVATE_FOLDER = "/portao/sessions";
// Parts of WebAssembly's binary format.
const HEADER_SIZE = 8;
const DATA_SECTION = 11;
const LARGE_READ = 1 << 20;
// Unwinds a module that exits with status 0, as one that was not packed does.
const FINISHED = Symbol("finished");

/**
 * @param {NodeJS.ProcessEnv} env
 * @param {string} dir
 * @returns {NodeJS.ProcessEnv}
 */
function guestVariables(env, dir) {
  return {
    ...env,
    PWD: dir,
    PORTAO_OS: GO_NAMES[process.platform] ?? process.platform,
    PORTAO_ARCH: GO_NAMES[process.arch] ?? process.arch,
  };
}

/** @returns {Record<string, string>} */
function preopens() {
  if (process.platform !== "win32") return { "/": "/" };
  const drives = [..."abcdefghijklmnopqrstuvwxyz"].filter((drive) => fs.existsSync(`${drive}:\\`));
  return Object.fromEntries(drives.map((drive) => [`/${drive}`, `${drive}:\\`]));
}

/**
 * Starts node:wasi without its warning, which an agent would show on every event.
 * @param {{ args?: string[], env?: NodeJS.ProcessEnv }} command
 */
function newWasi(command = {}) {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return new (require("node:wasi").WASI)({ version: "preview1", preopens: preopens(), ...command });
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** @param {string | undefined} file */
function findModule(file) {
  const places = [path.join(__dirname, "portao.wasm"), path.join(__dirname, "../../bin/portao.wasm")];
  return file ?? places.find(fs.existsSync) ?? places[0];
}

/** A running module, with its output captured. */
class Instance {
  /** @type {Buffer | undefined} What is left of the input. If unset, the guest reads the process's. */
  input;
  /** @type {Record<number, Buffer[]>} */
  #output = {};
  /** Closes the preopens and any file that a trap left open, which Node would not. */
  close;

  /**
   * @param {WebAssembly.Module} module
   * @param {import("node:wasi").WASI} wasi
   */
  constructor(module, wasi) {
    // Imported directly, these would be V8 "fast calls", in which a garbage collection aborts the process.
    const calls = Object.fromEntries(
      Object.entries(wasi.wasiImport).map(([name, call]) => [name, (/** @type {unknown[]} */ ...args) => call(...args)]),
    );
    const { fd_close, fd_read, fd_write, path_create_directory } = calls;
    this.close = () => {
      for (let fd = 3; fd < 64; fd++) fd_close(fd);
    };
    /** @type {Record<string, (...args: number[]) => number>} */
    const overrides = {
      fd_read: (fd, list, length, result) =>
        fd === 0 && this.input
          ? this.#transfer(list, length, result, (bytes) => this.#read(bytes))
          : fd_read(fd, list, length, result),
      fd_write: (fd, list, length, result) =>
        fd in this.#output
          ? this.#transfer(list, length, result, (bytes) => this.#write(fd, bytes))
          : fd_write(fd, list, length, result),
      // WASI has no permissions, and the state outside projects is the user's alone.
      path_create_directory: (fd, name, length) => {
        const status = path_create_directory(fd, name, length);
        const folder = `/${Buffer.from(this.memory.buffer, name, length).toString()}`;
        if (status === 0 && process.platform !== "win32" && folder.endsWith(PRIVATE_FOLDER)) fs.chmodSync(folder, 0o700);
        return status;
      },
      proc_exit: (status) => {
        throw status === 0 ? FINISHED : new Error(`exit status ${status}`);
      },
    };
    const { exports } = new WebAssembly.Instance(module, { wasi_snapshot_preview1: { ...calls, ...overrides } });
    if (!exports.portao_handle) throw new Error("not portao's module");
    this.exports = /** @type {Record<string, (...args: number[]) => void>} */ (exports);
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    // Shown _start, Node would refuse to treat the module as a library.
    wasi.initialize({ exports: { memory: this.memory } });
  }

  /**
   * Serves fd_read or fd_write.
   * @param {number} list
   * @param {number} length
   * @param {number} result
   * @param {(bytes: Uint8Array) => number} move
   */
  #transfer(list, length, result, move) {
    const view = new DataView(this.memory.buffer);
    let total = 0;
    for (let at = list; at < list + 8 * length; at += 8) {
      total += move(new Uint8Array(view.buffer, view.getUint32(at, true), view.getUint32(at + 4, true)));
    }
    view.setUint32(result, total, true);
    return 0;
  }

  /** @param {Uint8Array} bytes */
  #read(bytes) {
    const count = this.input?.copy(bytes) ?? 0;
    this.input = this.input?.subarray(count);
    return count;
  }

  /**
   * @param {number} fd
   * @param {Uint8Array} bytes
   */
  #write(fd, bytes) {
    this.#output[fd].push(Buffer.from(bytes));
    return bytes.length;
  }

  /**
   * @param {"_start" | "portao_handle"} name
   * @param {number[]} args
   */
  call(name, ...args) {
    this.#output = { 1: [], 2: [] };
    try {
      this.exports[name](...args);
    } catch (cause) {
      if (cause !== FINISHED) throw new Error(`the module trapped: ${firstLine(cause)}`, { cause });
    } finally {
      this.input = undefined;
    }
    return { stdout: Buffer.concat(this.#output[1]), stderr: Buffer.concat(this.#output[2]) };
  }
}

/** @param {unknown} error */
function firstLine(error) {
  return (error instanceof Error ? error.message : String(error)).split(/\p{Cc}/u)[0];
}

/**
 * @param {number} fd
 * @param {Buffer | string} text
 */
function print(fd, text) {
  try {
    if (text.length > 0) fs.writeFileSync(fd, text);
  } catch {
    // A reader that has gone needs no answer.
  }
}

/** @param {unknown} error */
function warn(error) {
  print(2, `portao: ${firstLine(error)}; ${FIX}\n`);
}

/** @type {Map<string | undefined, { module: WebAssembly.Module, idle?: Instance }>} by file */
const loaded = new Map();

/**
 * @param {object | string | Uint8Array} event
 * @param {Options} options
 * @returns {Answer}
 */
function handle(event, options = {}) {
  const { flags = [], env = process.env, dir = ".", onNotice = (text) => print(2, text) } = options;
  const variables = Object.entries(guestVariables(env, path.resolve(dir))).flatMap(([name, value]) => (value ? `${name}=${value}` : []));
  const header = [...flags, ...variables].map((field) => `${field.split("\0")[0]}\0`).join("");
  const json = typeof event === "string" || event instanceof Uint8Array ? event : JSON.stringify(event);
  const input = Buffer.concat([Buffer.from(header), Buffer.from(json)]);

  const gate = loaded.get(options.module) ?? { module: new WebAssembly.Module(fs.readFileSync(findModule(options.module))) };
  loaded.set(options.module, gate);
  const instance = gate.idle ?? new Instance(gate.module, newWasi());
  gate.idle = undefined; // so that one that traps is not used again
  instance.input = input;
  let stdout, stderr;
  try {
    ({ stdout, stderr } = instance.call("portao_handle", flags.length, variables.length));
    if (instance.memory.buffer.byteLength <= MAX_IDLE_MEMORY) gate.idle = instance;
  } finally {
    if (!gate.idle) instance.close();
  }
  if (stderr.length > 0) onNotice(stderr.toString());
  return stdout.length > 0 ? JSON.parse(stdout.toString()) : {};
}

/**
 * @param {Options} options
 * @returns {HookCallback}
 */
function hookCallback(options = {}) {
  return async (event) => {
    try {
      return /** @type {ClaudeAnswer} */ (handle(event, options));
    } catch (error) {
      warn(error);
      return {};
    }
  };
}

/** Reads a module's file piece by piece. */
class ModuleFile {
  at = 0;

  /** @param {string} file */
  constructor(file) {
    this.fd = fs.openSync(file, "r");
    this.size = fs.fstatSync(this.fd).size;
  }

  /**
   * Most of the time goes into fresh memory, so another thread fills half of a large buffer.
   * @param {Uint8Array} buffer
   */
  async fill(buffer) {
    const own = buffer.length > LARGE_READ ? buffer.length >> 1 : buffer.length;
    /** @type {Promise<number> | number} */
    const other = own === buffer.length ? 0 : new Promise((resolve) => {
      fs.read(this.fd, buffer, own, buffer.length - own, this.at + own, (_, count) => resolve(count ?? 0));
    });
    const count = fs.readSync(this.fd, buffer, 0, own, this.at) + (await other);
    if (count < buffer.length) throw new Error("the module is cut short");
    this.at += buffer.length;
  }

  /** Reads a LEB128 number, or a one-byte code. */
  number() {
    const digits = Buffer.alloc(5);
    fs.readSync(this.fd, digits, 0, digits.length, this.at);
    const used = digits.subarray(0, digits.findIndex((digit) => digit < 0x80) + 1);
    if (used.length === 0) throw new Error("not portao's module");
    this.at += used.length;
    return used.reduceRight((value, digit) => value * 0x80 + (digit & 0x7f), 0);
  }

  /** Reads all that comes before the data section. */
  async code() {
    let end = HEADER_SIZE;
    for (this.at = end; end < this.size && this.number() !== DATA_SECTION; this.at = end) {
      const length = this.number();
      end = this.at + length;
    }
    this.at = 0;
    const code = Buffer.allocUnsafeSlow(end);
    await this.fill(code);
    return code;
  }

  /**
   * Reads the data section into an instance's memory.
   * @param {ArrayBuffer} memory
   */
  async data(memory) {
    if (this.at === this.size) return;
    const numbers = (/** @type {number} */ count) => Array.from({ length: count }, () => this.number());
    const [, , segments] = numbers(3); // the section's id and size come first
    for (let i = 0; i < segments; i++) {
      const [, , address, , length] = numbers(5); // memory 0, i32.const ADDRESS, end, and the length
      await this.fill(new Uint8Array(memory, address, length));
    }
  }
}

/**
 * Starts an instance for one event. The module's data goes straight to memory: given it, V8 would copy it twice more.
 * @param {string} file
 * @param {{ args: string[], env: NodeJS.ProcessEnv }} command
 */
async function startOnce(file, command) {
  const source = new ModuleFile(file);
  const wasi = newWasi(command);
  // After node:wasi, since Node's own modules load slowly once a flag has changed.
  require("node:v8").setFlagsFromString(V8_FLAGS);
  const instance = new Instance(new WebAssembly.Module(await source.code()), wasi);
  await source.data(instance.memory.buffer);
  return instance;
}

/** @param {string[]} args */
async function main(args) {
  const at = args.findIndex((arg, i) => arg.startsWith("--module=") || (arg === "--module" && i + 1 < args.length));
  const file = at < 0 ? undefined : args.splice(at, args[at] === "--module" ? 2 : 1).join("=").slice("--module=".length);
  if (args.includes("--help") || args.includes("-h") || (args[0] !== "hook" && fs.fstatSync(0).isCharacterDevice())) {
    print(1, USAGE);
    return;
  }
  const command = { args: ["portao", ...args], env: guestVariables(process.env, workingDirectory()) };
  const instance = await startOnce(findModule(file), command);
  const { stdout, stderr } = instance.call("_start");
  print(1, stdout);
  print(2, stderr);
}

function workingDirectory() {
  try {
    return process.cwd();
  } catch {
    return ""; // it was deleted; paths in events are still absolute
  }
}

module.exports = { handle, hookCallback };

if (require.main === module) {
  main(process.argv.slice(2))
    .catch(warn)
    .then(() => process.exit(0));
}
