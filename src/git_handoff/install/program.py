"""Where this program is, and where it was installed from."""

import json
import os
from importlib.metadata import distribution
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

import git_handoff

DISTRIBUTION = "git-handoff"
PACKAGE_DIR = os.path.dirname(os.path.abspath(git_handoff.__file__))


class Source(NamedTuple):
    url: str  # empty when the installer recorded none
    commit: str  # empty unless the URL is a git repository
    had_credentials: bool = False  # the URL had a user part, so it may not serve anybody else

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
    had_credentials = url.scheme in ("http", "https") and "@" in url.netloc
    if had_credentials:
        url = url._replace(netloc=url.netloc.rpartition("@")[2])
    return Source(url.geturl(), record.get("vcs_info", {}).get("commit_id", ""), had_credentials)


def shims_dir() -> str:
    """The wheel holds the shims inside the package; an editable install leaves them in the checkout."""
    packaged = os.path.join(PACKAGE_DIR, "shims")
    return packaged if os.path.isdir(packaged) else os.path.join(PACKAGE_DIR, os.pardir, os.pardir, "hooks")
