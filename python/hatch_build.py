"""Puts the crossbranch program into the wheel, and takes the version from git.

With no variables set it builds the program for this machine, which needs Go.
scripts/release.sh has built it already, and sets:

    CROSSBRANCH_RELEASE   the folder with the program and THIRD_PARTY_LICENSES
    CROSSBRANCH_VERSION   the release's version
    GOOS, GOARCH          its platform
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from email.parser import HeaderParser
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.version import InvalidVersion, Version

# The program is static, so one Linux wheel serves every C library. Go 1.26 needs macOS 12.
PLATFORMS = {
    ("linux", "amd64"): "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
}


def output_of(root: str, *command: str) -> str:
    return subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def release_name(root: str) -> str:
    """Return the version as "crossbranch --version" prints it."""
    if named := os.environ.get("CROSSBRANCH_VERSION"):
        return named
    if (packed := Path(root, "PKG-INFO")).is_file():  # an sdist has no git
        return "v" + str(HeaderParser().parsestr(packed.read_text(encoding="utf-8"))["Version"])
    if shutil.which("git") and Path(root, ".git").exists():
        return output_of(root, "git", "describe", "--tags", "--always", "--dirty")
    return "devel"


def python_version(name: str) -> str:
    """Make 1.2.0 of v1.2.0, 1.2.0+3.gabc of v1.2.0-3-gabc, and 0+abc of a bare commit."""
    tag = re.match(r"v?\d+(\.\d+)+|v0(?=\+)", name)
    if tag:
        try:
            return str(Version(name))
        except InvalidVersion:
            pass
    release, rest = (tag[0], name[tag.end() :]) if tag else ("0", name)
    return str(Version(release + "+" + (".".join(re.findall(r"[A-Za-z0-9]+", rest)) or "devel")))


class VersionHook(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        metadata["version"] = python_version(release_name(self.root))


class ProgramHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("go"):
            raise RuntimeError("building crossbranch from source needs Go 1.26 on the PATH; a wheel needs none")
        system, architecture = output_of(self.root, "go", "env", "GOOS", "GOARCH").split()
        name = "crossbranch.exe" if system == "windows" else "crossbranch"
        self.scratch = tempfile.TemporaryDirectory()
        if release := os.environ.get("CROSSBRANCH_RELEASE"):
            program = Path(release, name)
            build_data["extra_metadata"][str(Path(release, "THIRD_PARTY_LICENSES"))] = "THIRD_PARTY_LICENSES"
        else:
            program = Path(self.scratch.name, name)
            self.build(program)
        build_data["shared_scripts"][str(program)] = name
        build_data["pure_python"] = False
        if platform := PLATFORMS.get((system, architecture)):
            build_data["tag"] = f"py3-none-{platform}"
        else:
            build_data["infer_tag"] = True

    def build(self, program: Path) -> None:
        module = output_of(self.root, "go", "list", "-m")
        link = f"-s -w -X {module}/internal/version.release={release_name(self.root)}"
        command = ["go", "build", "-trimpath", "-ldflags", link, "-o", str(program), "./cmd/crossbranch"]
        subprocess.run(command, cwd=self.root, env=os.environ | {"CGO_ENABLED": "0"}, check=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
