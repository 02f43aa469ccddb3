"""How installed files name this program, and where it was installed from."""

import base64
import hashlib
import io
import json
import os
import shlex
import shutil
import sys
import sysconfig
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

import git_handoff
from git_handoff import __version__

DISTRIBUTION = "git-handoff"
PACKAGE_DIR = os.path.dirname(os.path.abspath(git_handoff.__file__))


class Source(NamedTuple):
    url: str  # empty when the installer recorded none
    commit: str  # empty unless the URL is a git repository

    @property
    def is_remote(self) -> bool:
        return bool(self.url) and not self.url.startswith("file:")

    @property
    def requirement(self) -> str:
        """What to hand to pip. Never the bare name: on an index, that could be anybody's package."""
        if self.commit:
            return f"git+{self.url}@{self.commit}"
        return self.url if self.is_remote else url2pathname(urlsplit(self.url).path)


def installed_from() -> Source:
    record = json.loads(distribution(DISTRIBUTION).read_text("direct_url.json") or "{}")
    url = urlsplit(record.get("url", ""))
    # The URL goes into committed files, and its user part may be a token.
    if url.scheme in ("http", "https"):
        url = url._replace(netloc=url.netloc.rpartition("@")[2])
    return Source(url.geturl(), record.get("vcs_info", {}).get("commit_id", ""))


def command() -> list[str]:
    """The words that start this program from a shared file: its name if PATH finds it, else in full."""
    found = shutil.which("handoff")
    if found and os.path.dirname(os.path.realpath(found)) == os.path.realpath(sysconfig.get_path("scripts")):
        return ["handoff"]
    return [sys.executable, "-P", "-m", "git_handoff"]


def command_line(*arguments: str) -> str:
    return shlex.join([*command(), *arguments])


def shims_dir() -> str:
    """The wheel holds the shims inside the package; an editable install leaves them in the checkout."""
    packaged = os.path.join(PACKAGE_DIR, "shims")
    return packaged if os.path.isdir(packaged) else os.path.join(PACKAGE_DIR, os.pardir, os.pardir, "hooks")


WHEEL_NAME = f"git_handoff-{__version__}-py3-none-any.whl"
_INFO = f"git_handoff-{__version__}.dist-info"


def build_wheel() -> bytes:
    """The same bytes for the same program, so that a repeated `init` changes nothing."""
    members = _members("git_handoff", PACKAGE_DIR) | _members("git_handoff/shims", shims_dir())
    for name in ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE"):
        members[f"{_INFO}/{name}"] = (distribution(DISTRIBUTION).read_text(name) or "").encode()
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in members.items()]
    members[f"{_INFO}/RECORD"] = "".join([*record, f"{_INFO}/RECORD,,\n"]).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _members(prefix: str, folder: str) -> dict[str, bytes]:
    found = (file for file in sorted(Path(folder).rglob("*")) if file.is_file() and file.suffix != ".pyc")
    return {f"{prefix}/{file.relative_to(folder).as_posix()}": file.read_bytes() for file in found}


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
