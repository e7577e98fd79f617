"""Builds srl_plugins together with a patched AllenNLP; docs/install.md says why."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import patch_ng
from setuptools import find_namespace_packages, find_packages, setup
from setuptools.command.build_py import build_py

VENDOR = Path(".vendor")
VENDORED = ("allennlp", "allennlp_models")
WHEELS = Path("patches/wheels.txt")
HOOKS = Path("patches/hooks.py")
PATCHES = sorted(Path("patches").glob("*.patch"))
KIT = ("training_config", "fixtures")


def vendor_allennlp() -> None:
    """Fills VENDOR, unless it is current: an editable install may be running from it."""
    digest = hashlib.sha256(
        b"".join(path.read_bytes() for path in [WHEELS, HOOKS, *PATCHES])
    ).hexdigest()
    stamp = VENDOR / "patches.sha256"
    if stamp.exists() and stamp.read_text(encoding="utf-8") == digest:
        return
    with tempfile.TemporaryDirectory(prefix=".vendor-", dir=".") as scratch:
        staged = Path(scratch, "packages").resolve()
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
        subprocess.run([*install, "--require-hashes", "-r", WHEELS, "-t", staged], check=True)
        shutil.copy(HOOKS, staged / "allennlp")
        changes = "".join(apply_patch(path, staged) for path in PATCHES)
        for package in VENDORED:
            shutil.copy(staged / f"{package}-2.10.1.dist-info/LICENSE", staged / package)
            notice = f"This copy was modified for srl_plugins.\n\n{changes}"
            (staged / package / "CHANGES.txt").write_text(notice, encoding="utf-8")
        for leftover in [*staged.glob("*.dist-info"), staged / "bin", VENDOR]:
            shutil.rmtree(leftover, ignore_errors=True)
        staged.rename(VENDOR)
    stamp.write_text(digest, encoding="utf-8")


def apply_patch(path: Path, root: Path) -> str:
    """Applies one patch, and returns its reason with the files that it changed."""
    patch = patch_ng.fromfile(str(path))
    if not patch or not patch.apply(strip=1, root=str(root)):
        raise SystemExit(f"{path} does not apply")
    reason = path.read_text(encoding="utf-8").split("\n\n")[0]
    files = "".join(f"    {item.target.decode().removeprefix('b/')}\n" for item in patch.items)
    return f"{reason}\n{files}\n"


class BuildWithKit(build_py):
    """Also puts the configs and fixtures into the package, for `allennlp srl-init`."""

    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            kit = Path(self.build_lib, "srl_plugins", "kit")
            shutil.rmtree(kit, ignore_errors=True)
            for folder in KIT:
                shutil.copytree(folder, kit / folder, ignore=shutil.ignore_patterns("archives"))


vendor_allennlp()
vendored_packages = find_namespace_packages(str(VENDOR), exclude=["*.__pycache__"])
setup(
    packages=find_packages(include=["srl_plugins*"]) + vendored_packages,
    package_dir={"srl_plugins": "srl_plugins"} | {name: f"{VENDOR}/{name}" for name in VENDORED},
    package_data={
        "srl_plugins": [
            "py.typed",
            "preparation/*.tsv",
            "archives/*",
            "lexicon/*.tsv",
            "reports/*.css",
            "server/static/*",
            "text/weights/*",
        ]
    }
    | {name: ["*"] for name in vendored_packages},
    include_package_data=False,
    cmdclass={"build_py": BuildWithKit},
)
