"""Biome, tsc and axe-core, installed under .tools at the versions pinned in .lint.

python -m tests.support.javascript [--fix] [PATHS]
"""

import os
import shutil
import subprocess
import sys

import click
from filelock import FileLock

from tests.support.programs import ROOT, TOOLS

CONFIG = ROOT / ".lint"
STATIC = [*ROOT.glob("host/**/static"), *ROOT.glob("docs/examples/*/*/static")]
NO_NODE = "No npm. Install Node.js to check the scripts and the pages' accessibility."


def install():
    """Return the folder of packages, or None where there is no npm."""
    npm = shutil.which("npm")
    if npm is None:
        return None
    home = TOOLS / "javascript"
    home.mkdir(parents=True, exist_ok=True)
    pins = (CONFIG / "package.json").read_text()
    stamp = home / "installed"
    with FileLock(home / "lock"):
        if not stamp.exists() or stamp.read_text() != pins:
            (home / "package.json").write_text(pins)
            quietly = ["--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]
            subprocess.run([npm, "install", "--ignore-scripts", *quietly], cwd=home, check=True)
            stamp.write_text(pins)
    return home / "node_modules"


def check(paths=(), fix=False):
    """Return whether the scripts and style sheets pass. Types are checked over all scripts."""
    packages = install()
    if packages is None:
        print(NO_NODE, file=sys.stderr)
        return not os.environ.get("CI")
    biome, tsc = (shutil.which(name, path=packages / ".bin") for name in ("biome", "tsc"))
    flags = [f"--config-path={CONFIG}", "--error-on-warnings", *(["--write"] if fix else [])]
    commands = [[biome, "check", *flags, *(paths or STATIC)], [tsc, "--project", CONFIG]]
    statuses = [subprocess.call(command, cwd=ROOT) for command in commands]
    return not any(statuses)


@click.command()
@click.option("--fix", is_flag=True, help="Format, and apply Biome's safe fixes.")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, resolve_path=True))
def main(paths, fix):
    sys.exit(0 if check(paths, fix) else 1)


if __name__ == "__main__":
    main()
