"""Our detect-secrets plugins. `detect-secrets scan --plugin` can load this file, too.

Their detectors live in modules that do not import detect-secrets, so that the screen can ask them.
"""

from collections.abc import Generator, Iterator

from detect_secrets.plugins.base import BasePlugin

from git_handoff.secrets import command_lines, labels, tokens
from git_handoff.secrets.values import Hit


class _Located:
    """Gives a detector that knows where its values stand the interface of a plugin."""

    @staticmethod
    def hits(line: str, above: str = "") -> Iterator[Hit]:
        raise NotImplementedError

    def analyze_string(self, string: str) -> Generator[str, None, None]:
        yield from (string[hit.start : hit.end] for hit in self.hits(string))


class KeyBlockDetector(_Located, BasePlugin):
    secret_type = "Private Key Block"
    hits = staticmethod(tokens.private_keys)


class VendorTokenDetector(_Located, BasePlugin):
    secret_type = "Vendor Token"
    hits = staticmethod(tokens.vendor_tokens)


class UrlCredentialDetector(_Located, BasePlugin):
    secret_type = "Credential in URL"
    hits = staticmethod(command_lines.url_credentials)


class CommandPasswordDetector(_Located, BasePlugin):
    secret_type = "Password in Command"
    hits = staticmethod(command_lines.command_passwords)


class LabelledValueDetector(_Located, BasePlugin):
    secret_type = "Labelled Value"
    hits = staticmethod(labels.labelled_values)


class RandomTokenDetector(_Located, BasePlugin):
    secret_type = "Random Token"
    hits = staticmethod(tokens.random_tokens)


# The most specific first: where two see the same value, the first one names it.
OUR_PLUGINS = (
    KeyBlockDetector(),
    VendorTokenDetector(),
    UrlCredentialDetector(),
    CommandPasswordDetector(),
    LabelledValueDetector(),
    RandomTokenDetector(),
)
