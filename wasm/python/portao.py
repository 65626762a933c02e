#!/usr/bin/env python3
"""Portao's hook for Python, as a command and as a library.

The gate itself is portao.wasm. This file runs it on a WASI runtime: portao-wasm, Node or wasmer.
"""

# The hook starts on every tool call, so other modules are imported where they are needed.
from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    Command = tuple[list[str], Mapping[str, str]]  # its words and its environment

__all__ = ["PortaoError", "handle", "main"]

USAGE = """\
Usage: portao-py [hook] [--module FILE] [--lang pt|en] [--no-prediction]

Handles the agent's event on standard input as "portao hook" does, by running
portao.wasm (the one beside this file, in ../../bin or on PATH, or FILE) on
portao-wasm, Node or wasmer. The exit status is always 0.

Example:
  echo '{"hook_event_name":"Stop","session_id":"demo"}' | portao-py hook
"""
MODULE_FIX = "put portao.wasm from `make build` beside the wrapper or on PATH, or pass --module FILE"
RUNTIME_FIX = "put portao-wasm from `make build`, Node 20 or later, or wasmer on PATH"
# portao-wasm always exits 0, and ends its line with this if the module failed.
MODULE_FAULT = b"or pass --module FILE\n"

# Go's names for Python's, where they differ.
GO_NAMES = {"x86_64": "amd64", "aarch64": "arm64", "i686": "386", "x86": "386", "armv7l": "arm"}

# Runs a WASI command. Its arguments are the module and the options of node:wasi.
NODE_SCRIPT = """
const [file, options] = process.argv.slice(1);
const wasi = new (require("node:wasi").WASI)({ version: "preview1", env: process.env, ...JSON.parse(options) });
require("node:v8").setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering --wasm-lazy-validation");
const compiled = new WebAssembly.Module(require("node:fs").readFileSync(file));
// Imported directly, these would be V8 "fast calls", in which a garbage collection aborts the process.
const calls = Object.entries(wasi.wasiImport).map(([name, call]) => [name, (...args) => call(...args)]);
process.exit(wasi.start(new WebAssembly.Instance(compiled, { wasi_snapshot_preview1: Object.fromEntries(calls) })));
"""


class PortaoError(Exception):
    """The module could not be run. The message names the fix."""


def _folders(env: Mapping[str, str]) -> list[str]:
    """Return the folders of PATH, without relative ones, which would lead into the project."""
    return [folder for folder in os.get_exec_path(env) if os.path.isabs(folder)]


def _program(name: str, folders: Sequence[str]) -> str | None:
    files = (os.path.join(folder, name + (".exe" if os.name == "nt" else "")) for folder in folders)
    return next((file for file in files if os.path.isfile(file) and os.access(file, os.X_OK)), None)


def _find_module(named: str | None, env: Mapping[str, str]) -> str:
    if named is not None:
        places = [os.path.abspath(named)]
    else:
        here = os.path.dirname(os.path.realpath(__file__))
        folders = [here, os.path.join(here, "..", "..", "bin"), *_folders(env)]
        if runner := _program("portao-wasm", _folders(env)):
            folders.append(os.path.dirname(os.path.realpath(runner)))
        places = [os.path.join(folder, "portao.wasm") for folder in folders]
    for place in places:
        if os.path.isfile(place):
            return place
    raise PortaoError(f"cannot find {places[0]!r}; {MODULE_FIX}")


def _runner_command(module: str, flags: Sequence[str], env: Mapping[str, str]) -> Command | None:
    """Return the command for portao-wasm, which sets up the module's surroundings itself."""
    runner = _program("portao-wasm", [os.path.dirname(module), *_folders(env)])
    return ([runner, "hook", "--module", module, *flags], env) if runner else None


def _guest_variables(env: Mapping[str, str], directory: str) -> dict[str, str]:
    import platform

    machine = platform.machine().lower()
    facts = {"PWD": directory, "PORTAO_OS": platform.system().lower(), "PORTAO_ARCH": GO_NAMES.get(machine, machine)}
    return {**env, **facts}


def _preopens(*, whole: bool) -> dict[str, str]:
    """Map the guest's folders to the system's, either whole or by each top-level folder."""
    if os.name == "nt":
        return {f"/{drive}": f"{drive}:\\" for drive in "abcdefghijklmnopqrstuvwxyz" if os.path.isdir(f"{drive}:\\")}
    if whole:
        return {"/": "/"}
    folders = (f"/{name}" for name in sorted(os.listdir("/")) if name not in ("dev", "proc", "sys") and ":" not in name)
    return {folder: folder for folder in folders if os.path.isdir(folder) and os.access(folder, os.R_OK | os.X_OK)}


def _wasi_command(module: str, flags: Sequence[str], env: Mapping[str, str], directory: str) -> Command:
    """Return the command for another runtime. Variables go by its environment: any user can list its arguments."""
    variables = _guest_variables(env, directory)
    if node := _program("node", _folders(env)):
        import json

        options = json.dumps({"args": ["portao", "hook", *flags], "preopens": _preopens(whole=True)})
        return [node, "--no-warnings", "--input-type=commonjs", "-e", NODE_SCRIPT, module, options], variables
    if wasmer := _program("wasmer", _folders(env)):
        # Over a mounted /, wasmer lays folders of its own, such as /tmp.
        volumes = [f"--volume={host}:{guest}" for guest, host in _preopens(whole=False).items()]
        # Nor does it show a link whose target is absolute, through which the project may be named.
        projects = [name for name, value in env.items() if value and name.endswith("_PROJECT_DIR")]
        variables |= {name: os.path.realpath(env[name]) for name in projects}
        return [wasmer, "run", "--quiet", "--forward-host-env", *volumes, module, "--", "hook", *flags], variables
    raise PortaoError(f"found no WASI runtime; {RUNTIME_FIX}")


def _run(command: Command, event: bytes | None, directory: str | None) -> tuple[bytes, bytes]:
    """Return a runtime's stdout and stderr. With no event, it reads this process's input."""
    import subprocess

    words, env = command
    # WASI has no permissions, and the state outside projects is the user's alone. Only portao-wasm knows which that is.
    umask = -1 if os.path.basename(words[0]).startswith("portao-wasm") else 0o077
    try:
        done = subprocess.run(words, input=event, env=env, cwd=directory, umask=umask, capture_output=True, check=False)
    except OSError as error:
        raise PortaoError(f"cannot start the runtime ({error}); {RUNTIME_FIX}") from error
    if done.returncode != 0:
        lines = done.stderr.decode(errors="replace").splitlines()
        cause = next((line for line in lines if "error" in line.lower()), f"status {done.returncode}")
        raise PortaoError(f"the module failed on {os.path.basename(words[0])} ({cause[:200]!r}); {MODULE_FIX}")
    return done.stdout, done.stderr


def handle(
    event: Mapping[str, Any] | str | bytes,
    *,
    directory: str | os.PathLike[str] = ".",
    env: Mapping[str, str] | None = None,
    flags: Sequence[str] = (),
    module: str | os.PathLike[str] | None = None,
) -> dict[str, Any]:
    """Judge one event, given as a mapping or as JSON. Return the agent's answer: {} if there is no objection.

    `directory` is the hook's, `env` adds to this process's environment, and `flags` are those of `portao hook`.
    What the hook would print on stderr is printed there. Raises PortaoError if the module cannot be run.
    """
    import json

    text = event if isinstance(event, (str, bytes)) else json.dumps(dict(event))
    data = text.encode(errors="replace") if isinstance(text, str) else text
    merged, folder = {**os.environ, **(env or {})}, os.path.abspath(directory)
    file = _find_module(None if module is None else os.fspath(module), merged)
    command = _runner_command(file, flags, merged) or _wasi_command(file, flags, merged, folder)
    answer, notice = _run(command, data, folder)
    if notice.endswith(MODULE_FAULT):
        raise PortaoError(notice.decode(errors="replace").strip().removeprefix("portao: "))
    _print(2, notice)
    parsed: dict[str, Any] = json.loads(answer or b"{}")
    return parsed


def _print(descriptor: int, data: bytes) -> None:
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    except OSError:
        pass  # a reader that has gone needs no answer


def _cut_module(args: list[str]) -> tuple[str | None, list[str]]:
    for i, arg in enumerate(args):
        if arg == "--module" and i + 1 < len(args):
            return args[i + 1], args[:i] + args[i + 2 :]
        if arg.startswith("--module="):
            return arg.removeprefix("--module="), args[:i] + args[i + 1 :]
    return None, args


def _hook(arguments: list[str]) -> None:
    named, args = _cut_module(arguments)
    is_hook = args[:1] == ["hook"]
    if "--help" in args or "-h" in args or (not is_hook and os.isatty(0)):
        _print(1, USAGE.encode())
        return
    flags, module = args[is_hook:], _find_module(named, os.environ)
    command = _runner_command(module, flags, os.environ)
    if command and os.name == "posix":
        words, _ = command
        try:
            os.execv(words[0], words)
        except OSError:
            command = None  # built for another system: try the other runtimes
    try:
        directory = os.getcwd()
    except FileNotFoundError:
        directory = ""  # it was deleted; paths in events are still absolute
    answer, notice = _run(command or _wasi_command(module, flags, os.environ, directory), None, None)
    _print(1, answer)
    _print(2, notice)


def main() -> None:
    """Run the hook. It always exits 0: another status could trap the agent."""
    try:
        _hook(sys.argv[1:])
    except Exception as error:  # noqa: BLE001
        message = error if isinstance(error, PortaoError) else f"internal error: {error!r}; {MODULE_FIX}"
        _print(2, f"portao: {message}\n".encode(errors="replace"))


if __name__ == "__main__":
    main()
