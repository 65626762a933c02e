"""Build the wheel, with the standard library alone: build_wheel.py MODULE.wasm FOLDER."""

import base64
import hashlib
import json
import sys
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def build(module: Path, folder: Path) -> Path:
    package = json.loads((HERE.parent / "node" / "package.json").read_bytes())  # both packages share one version
    stem = f"portao-{package['version']}"
    info = f"{stem}.dist-info"
    metadata = f"Name: portao\nVersion: {package['version']}\nSummary: {package['description']}\n"
    files = {
        "portao/__init__.py": (HERE / "portao.py").read_bytes(),
        "portao/portao.wasm": module.read_bytes(),
        "portao/py.typed": b"",
        f"{info}/METADATA": f"Metadata-Version: 2.1\n{metadata}Requires-Python: >=3.9\n".encode(),
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nGenerator: portao\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": b"[console_scripts]\nportao-py = portao:main\n",
    }
    record = "".join(record_line(name, data) for name, data in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    wheel = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)  # with a fixed date, so that builds are reproducible
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


if __name__ == "__main__":
    print(build(*map(Path, sys.argv[1:])))
