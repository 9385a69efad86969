"""Build dist/shithead-lan, one executable that needs no Python, for the system that this runs on.

uv run --isolated --extra bundle .ci/bundle/build.py
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import PyInstaller.__main__

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "shithead_lan"
# Libraries reach for these if they are installed, and the command never uses them.
LEFT_OUT = "IPython PIL gymnasium hypothesis mypy pettingzoo pytest setuptools tkinter"
# These import their parts by name, where the bundler cannot see.
TAKEN_WHOLE = "chardet rich textual zeroconf"


def data_files() -> dict[Path, Path]:
    """The folder for each file that is not the package's code: presets, weights, starter bots."""
    files = sorted(path for path in PACKAGE.rglob("*") if path.is_file())
    data = [path for path in files if path.suffix not in (".py", ".pyc")]
    folders = {path: path.parent.relative_to(ROOT) for path in data}
    starters = sorted((ROOT / "bots").glob("starter.*"))
    return folders | dict.fromkeys(starters, Path("shithead_lan", "starters"))


def build(folder: Path) -> Path:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        PyInstaller.__main__.run(
            [
                str(Path(__file__).with_name("entry.py")),
                "--name=shithead-lan",
                "--onefile",
                "--noupx",
                "--log-level=WARN",
                f"--distpath={folder}",
                f"--workpath={scratch}",
                f"--specpath={scratch}",
                f"--paths={ROOT}",
                "--copy-metadata=shithead-lan",
                *(f"--exclude-module={name}" for name in LEFT_OUT.split()),
                *(f"--collect-submodules={name}" for name in TAKEN_WHOLE.split()),
                *(f"--add-data={path}{os.pathsep}{to}" for path, to in data_files().items()),
            ]
        )
    return folder / ("shithead-lan.exe" if sys.platform == "win32" else "shithead-lan")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist")
    executable = build(parser.parse_args().folder.resolve())
    print(f"{executable}: {executable.stat().st_size / 1e6:.1f} MB")
