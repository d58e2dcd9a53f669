"""Builds the self-contained wheel: build_wheel.py FOLDER [OPTIONS FOR pip wheel].

auditwheel copies in the libraries that the wheel needs, and Debian's notices for them are added.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def run(*command: str | Path) -> None:
    # auditwheel looks for patchelf on the path.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run([sys.executable, "-m", *command], check=True, env=os.environ | {"PATH": path})


def ask_dpkg(*arguments: str) -> str:
    return subprocess.check_output(["dpkg-query", *arguments], text=True)


def add_notices(wheel: Path) -> None:
    folder = next(wheel.glob("*.dist-info")) / "licenses/bundled"
    folder.mkdir()
    sources = ["The libraries in wayfare.libs are Debian's, built from these source packages:"]
    for library in sorted((wheel / "wayfare.libs").iterdir()):
        name = re.sub(r"-[0-9a-f]{8}(?=\.)", "", library.name)
        package = ask_dpkg("--search", f"*/{name}").partition(":")[0]
        source = ask_dpkg("--show", "--showformat=${source:Package}/${source:Version}", package)
        sources.append(f"{name}: https://sources.debian.org/src/{source}/")
        notice = Path("/usr/share/doc", package, "copyright").read_text()
        (folder / f"{package}.txt").write_text(notice)
        for licence in re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice):
            shutil.copy(licence, folder)
    (folder / "SOURCES.txt").write_text("\n".join(sources) + "\n")


def main(destination: Path, options: list[str]) -> None:
    destination.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        plain, repaired, unpacked = (Path(name, step) for step in ("plain", "repaired", "unpacked"))
        run("pip", "wheel", "--no-deps", "--no-build-isolation", "-w", plain, *options, ROOT)
        run("auditwheel", "repair", "-z", "0", "-w", repaired, *plain.iterdir())
        run("wheel", "unpack", "-d", unpacked, *repaired.iterdir())
        add_notices(*unpacked.iterdir())
        run("wheel", "pack", "-d", destination, *unpacked.iterdir())


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
