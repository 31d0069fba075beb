"""`python bundle` builds a double-click bundle for this system, in dist/. It needs nothing but Python."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
DIST = HERE.parent / "dist"
# Plug-ins of Qt's that would each bring libraries which the window never calls.
UNUSED = ("libqgtk3.so", "libqeglfs*.so", "libqvnc.so", "libqlinuxfb.so")


def run(*command: str | Path) -> None:
    if subprocess.run(command, cwd=work).returncode:
        sys.exit("The bundle could not be built.")


# A new environment, so that nothing else that is installed gets into the bundle.
with TemporaryDirectory() as work:
    python = Path(work, "venv", "Scripts" if os.name == "nt" else "bin", "python")
    print("Installing the libraries ...", flush=True)
    run(sys.executable, "-m", "venv", "venv")
    run(python, "-m", "pip", "install", "--quiet", "--no-compile", HERE.parent, "pyinstaller>=6.22")
    for plugin in [path for pattern in UNUSED for path in Path(work).rglob(pattern)]:
        plugin.unlink()
    print("Bundling ...", flush=True)
    run(python, "-m", "PyInstaller", "-y", "--log-level=ERROR", "--distpath", DIST, HERE / "playground.spec")
print(f"Built {DIST / ('Playground.app' if sys.platform == 'darwin' else 'Playground')}")
