"""Secrets known by their own shape: a vendor's prefix, a key block, or plain randomness."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from git_handoff.secrets.values import (
    Hit,
    is_hex,
    is_masked,
    is_opaque,
    odd_pairs,
    oddness,
    segments,
    trimmed,
)

_TABLE = """
Anthropic: sk-ant-
OpenAI: sk-proj- sk-svcacct- sk-admin-
OpenRouter: sk-or-
AI Service: sk-
Google: AIza GOCSPX- ya29. AQ.Ab
Hugging Face: hf_ api_org_
Groq: gsk_
xAI: xai-
Perplexity: pplx-
Replicate: r8_
Fireworks: fw_
Together AI: tgp_v1_
Cerebras: csk-
NVIDIA: nvapi-
Anyscale: esecret_
Pinecone: pcsk_
LangSmith: lsv2_ ls__
Tavily: tvly-
Firecrawl: fc-
Jina: jina_
LlamaCloud: llx-
Voyage AI: pa-
E2B: e2b_
RunPod: rpa_
Weights & Biases: wandb_v1_
Amazon Bedrock: ABSK bedrock-api-key-
Alibaba Cloud: LTAI
Tencent Cloud: AKID
DigitalOcean: dop_v1_ doo_v1_ dor_v1_
Cloudflare: cfut_ cfat_ cfk_
Fly.io: fo1_ fm1r_ fm2_
Heroku: HRKU-
Netlify: nfp_ nfc_ nfo_
Vercel: vcp_ vck_ vci_ vca_ vercel_blob_rw_
Render: rnd_
Pulumi: pul-
Tailscale: tskey-
Vault: hvs. hvb. hvr.
Doppler: dp.pt. dp.st. dp.sa. dp.ct.
1Password: ops_eyJ
age: AGE-SECRET-KEY-1
Databricks: dapi
GitHub: github_pat_
GitLab: glpat- gloas- glptt- glrt- gldt- glcbt- glft- glimt- glagent- glsoat-
Atlassian: ATATT ATCTT ATBB
Sourcegraph: sgp_ slk_
CircleCI: CCIPAT_ CCIPRJ_
Buildkite: bkua_ bkct_
SonarQube: squ_ sqp_ sqa_
npm: npm_
RubyGems: rubygems_
NuGet: oy2
Docker: dckr_pat_ dckr_oat_
Clojars: CLOJARS_
JFrog: cmVmdGtu
Stripe: sk_test_ rk_test_ whsec_
Secret API: sk_
Square: sq0atp- EAAA
Shopify: shpat_ shpss_ shpca_ shppa_
Paddle: pdl_live_ pdl_sdbx_
Flutterwave: FLWSECK
Plaid: access-production- access-development- access-sandbox-
Supabase: sbp_ sb_secret_
PlanetScale: pscale_tkn_ pscale_pw_ pscale_oauth_
Neon: npg_ napi_
Aiven: AVNS_
MongoDB Atlas: mdb_sa_sk_
Xata: xau_
Sentry: sntrys_ sntryu_
Grafana: glsa_ glc_
New Relic: NRAK- NRII- NRAA-
Dynatrace: dt0c01. dt0s01.
Honeycomb: hcaik_ hcxik_
PostHog: phx_
Slack: xapp- xoxe. xoxe- xoxc- xoxd- xoxs- xoxa- xoxr-
Linear: lin_api_ lin_oauth_
Notion: ntn_ secret_
Figma: figd_
Postman: PMAK-
HubSpot: pat-na1- pat-eu1-
Mailgun: key-
Brevo: xkeysib- xsmtpsib-
Mapbox: sk.eyJ
Shippo: shippo_live_ shippo_test_
ReadMe: rdme_
Typeform: tfp_
EasyPost: EZAK EZTK
"""

_ROWS = [row.split(": ") for row in _TABLE.strip().split("\n")]
_VENDORS = {prefix: vendor for vendor, prefixes in _ROWS for prefix in prefixes.split()}
_PREFIXES = tuple(_VENDORS)

_RUN = re.compile(r"[A-Za-z0-9_+/.~-]{16,}+=?=?")
# These prefixes alone start too many words.
_SHAPES = {
    "pat": (r"pat\w{14}\.[0-9a-f]{64}", "Airtable Token"),
    "A3-": (r"A3-[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}", "1Password Secret Key"),
}
_SHORTEST_TOKEN, _SHORTEST_BODY = 20, 14

# Ids that services hand out in the open: requests, objects, publishable keys, digests.
_PUBLIC_PREFIXES = """
req request msg msgbatch toolu srvtoolu call chatcmpl cmpl resp run step thread asst file batch ftjob vs fc
rs org proj user usr acct cus sub si pi pm ch py re in il evt price prod plan seti txn tr po dp we card
src promo dpl prj team ws wf job task trace span session sess conv agent env app ses prt id order inv event
"""
_PUBLIC_PREFIX = frozenset(_PUBLIC_PREFIXES.split())
_LONGEST_ID = 30  # after a word such as "prod", a longer run is a key
_DIGESTS = ("md5", "blake3", "sha1", "sha256", "sha384", "sha512")
_PUBLIC_AT_ANY_LENGTH = ("pk", "phc", "pub", "cs", "req", "request", "nonce", *_DIGESTS)
# SSH and age public keys, IPFS ids, addresses of coins, a PNG, a C++ symbol, and GitHub's older node ids.
_PUBLIC_STARTS = (
    *("AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj", "age1", "bafy", "bafk", "bc1q", "0x", "iVBORw0", "_ZN"),
    *("MDQ6", "MDU6", "MDEw", "MDEx", "MDEy", "MDE3", "MDg6", "MDY6", "MDM6"),
)
_PUBLIC_LABELS = """
id ids uid uuid guid ulid cuid nanoid sid cid hash hashes checksum digest fingerprint thumbprint integrity
etag sha sha1 sha256 sha384 sha512 md5 h1 commit revision rev nonce cursor request trace span public pubkey
publishable sitekey address base64 document doc folder sheet spreadsheet playlist channel node build
deployment signature alphabet charset chars routine trigger
"""
_PUBLIC_LABEL = frozenset(_PUBLIC_LABELS.split())

RANDOM, PRIVATE_KEY = "Random Token", "Private Key"
KEY_CUES = ("private key", "putty-user-key-file")
_HEADER = r"BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-*|PuTTY-User-Key-File-\d: \S+"
_KEY_GOES_ON = r"[A-Za-z0-9+/]{16}|MII|b3Bl|(?:Proc-Type|Version|Comment|Encryption): "
_BODY = r"(?:\\[nr]|\s)*+([A-Za-z0-9+/=]{16,}+(?:(?:\\[nr]|\s)++[A-Za-z0-9+/=]++)*+)"


@lru_cache(maxsize=1)
def runs(line: str) -> list[tuple[int, str]]:
    """The long unbroken stretches of token characters, each with its place."""
    found = []
    for match in _RUN.finditer(line):
        run = match[0].lstrip("_+.~-")
        found.append((match.end() - len(run), run.rstrip(".")))
    return found


def opaque_runs(line: str) -> list[tuple[int, str]]:
    """Those that hold more than words and ids."""
    return [
        (start, run)
        for start, run in runs(line)
        if len(run) >= _SHORTEST_TOKEN and is_opaque(run) and not is_masked(run) and not _is_node_id(run)
    ]


def stock_runs(line: str) -> list[tuple[int, str]]:
    """The only places where a stock plugin is believed. Its tokens are never paths or long words alone."""

    def may_be_token(part: str) -> bool:
        is_words = "".join(segments(part)).isalpha() and oddness(part) < 0.35
        return len(part) >= _SHORTEST_TOKEN and not is_words and is_opaque(part)

    return [(start, run) for start, run in opaque_runs(line) if any(map(may_be_token, re.split("[/.]", run)))]


def _is_node_id(run: str) -> bool:
    """Whether this is GitHub's id for a pull request, a review thread or the like."""
    kind, _, rest = run.partition("_")
    return kind.isupper() and len(kind) <= 6 and len(rest) <= 32 and rest.startswith(("kw", "kg", "lA", "lQ"))


def may_hold_token(line: str, above: str) -> bool:
    if any(vendor_tokens(line)):
        return True
    return bool(opaque_runs(line)) and (bool(stock_runs(line)) or any(random_tokens(line, above)))


def vendor_tokens(line: str, above: str = "") -> Iterator[Hit]:
    for start, run in runs(line):
        if run[:3] in _SHAPES:
            pattern, kind = _SHAPES[run[:3]]
            if re.match(pattern, run):
                yield Hit(start, start + len(run), kind)
        offset = 0
        for part in run.split("/"):
            kind = _vendor_of(run[offset : offset + 200]) if part.startswith(_PREFIXES) else ""
            if kind:
                yield Hit(start + offset, start + len(run), kind)
                break
            offset += len(part) + 1


def _vendor_of(token: str) -> str:
    prefix = max(filter(token.startswith, _PREFIXES), key=len)
    body = token[len(prefix) :]
    pieces = segments(body)
    shortest = 12 if prefix == "npg_" else _SHORTEST_BODY
    if len(body) < shortest or is_masked(body):
        return ""
    if len(prefix) <= 4 and "/" in body[:_SHORTEST_BODY] and oddness(body) < 0.6:
        return ""
    generated = is_opaque(body) or (oddness(body) >= 0.45 and max(map(len, pieces)) >= 10)
    in_hex = len("".join(piece for piece in pieces if is_hex(piece))) >= 24
    return f"{_VENDORS[prefix]} Token" if generated or in_hex else ""


def random_tokens(line: str, above: str = "") -> Iterator[Hit]:
    if opens_public_block(above) and body_of(line):
        return
    for start, run in opaque_runs(line):
        is_cut_off = is_masked(trimmed(line[start : start + len(run) + 3]))
        if _is_random(run) and not (is_cut_off or is_public_id(run) or _is_public_place(line, start)):
            yield Hit(start, start + len(run), RANDOM)


def _is_random(run: str) -> bool:
    pieces = segments(run)
    # Words at the front are a vendor's prefix; they must not water the rest down.
    prefixed = False
    while len(pieces) > 1 and _is_prefix(pieces[0]):
        pieces, prefixed = pieces[1:], True
    body = "".join(pieces)
    if _is_alphabet(body):
        return False
    if body.islower() or body.isupper() or is_hex(body):
        longest = max(pieces, key=len)
        if is_hex(longest):
            return False
        return len(longest) >= (24 if prefixed else 28) and oddness(longest) >= 0.5
    if len(body) < (20 if prefixed else 24) or len(body) < 5 * len(pieces):
        return False
    mixed = [piece for piece in pieces if not is_hex(piece)]
    odd = sum(sum(odd_pairs(piece)) for piece in mixed)
    return odd >= 12 and odd >= 0.52 * (len(body) - len(pieces)) and _word_share(body) < 0.5


def _is_prefix(piece: str) -> bool:
    if not piece.isalpha() or len(piece) >= 12:
        return False
    return piece.islower() or (len(piece) >= 6 and _word_share(piece) > 0.9)


def _is_alphabet(text: str) -> bool:
    """Whether the characters mostly stand in their own order, as in the list of those that a code may use."""
    steps = [ord(second) - ord(first) for first, second in pairwise(text)]
    return len(set(text)) == len(text) and steps.count(1) > 0.7 * len(steps)


def _word_share(body: str) -> float:
    """How much of the text is words, as in a name full of acronyms and numbers."""
    words = re.findall(r"[A-Z]?[a-z]{3,}", body)
    return sum(len(word) for word in words if sum(odd_pairs(word)) <= len(word) // 6) / len(body)


def is_public_id(run: str) -> bool:
    pieces = segments(run)
    if run.startswith(_PUBLIC_STARTS) or pieces[0] in _PUBLIC_AT_ANY_LENGTH:
        return True
    if pieces[0] in _PUBLIC_PREFIX and len("".join(pieces[1:])) <= _LONGEST_ID:
        return True
    if len(run) == 46 and run.startswith("Qm"):
        return True  # an IPFS id
    # Ids that sort by time start with "01": a ULID, and the like after a prefix.
    last = pieces[-1]
    if last.startswith("01") and (len(last) == 26 or (len(last) == 24 and len(pieces) == 2)):
        return True
    stem, _, extension = run.rpartition(".")
    if stem and extension.isalpha() and extension.islower() and len(extension) <= 5:
        return True  # a file or a host
    return _is_path(run)


def _is_path(run: str) -> bool:
    """Base64 holds slashes too, so some of the parts must be words."""
    folders = [part for part in run.split("/")[:-1] if len(part) > 2 and oddness(part) <= 0.25]
    if folders and folders[0].islower() and run.lstrip("/").startswith(folders[0]):
        return True
    fewest = 1 if len(run) > 64 and "." in run else 2
    return len([folder for folder in folders if folder.islower()]) >= fewest


def _is_public_place(line: str, start: int) -> bool:
    """Whether what starts here is part of a link, or is introduced as an id or a checksum."""
    before = line[max(0, start - 400) : start]
    word = before.rpartition(" ")[2]
    if before.endswith(("ssh-ed25519 ", "ssh-rsa ", "nistp256 ")):
        return True
    if "://" in word or (word.endswith(":") and line.startswith("//", start)):
        return True
    words = re.findall(r"[A-Z]?[a-z]+[0-9]*|[A-Z]+(?![a-z])[0-9]*", before[-40:])
    labels = [word.lower() for word in words if word not in ("is", "was", "s")]
    if labels[-2:] in (["publishable", "key"], ["site", "key"], ["idempotency", "key"]):
        return True
    if labels[-1:] == ["key"] and "public" in "".join(labels[-3:]):
        return True  # with an algorithm in between
    return bool(labels) and labels[-1] in _PUBLIC_LABEL


def opens_key(line: str) -> bool:
    """Whether the line ends in a key's header, so that the body follows."""
    headers = _headers(line)
    return bool(headers) and not line[headers[-1].end() :].partition("<!--")[0].strip()


def _headers(line: str) -> list[re.Match[str]]:
    if "PRIVATE KEY" not in line and "PuTTY-" not in line:
        return []
    return list(re.finditer(_HEADER, line))


def is_bare_header(hit: Hit, line: str, below: str) -> bool:
    """Whether this is a key's header with other text below it, as in a list of what a scanner looks for."""
    if hit.kind != PRIVATE_KEY or not re.fullmatch(_HEADER, line[hit.start : hit.end]):
        return False
    return bool(below.strip()) and not re.search(_KEY_GOES_ON, below)


def opens_public_block(line: str) -> bool:
    return "BEGIN " in line and line.rstrip().endswith((" PUBLIC KEY-----", " CERTIFICATE-----"))


def body_of(line: str) -> str:
    """The line's text, if it could be a line of a key's body."""
    text = line.strip(" \t>\"'")
    return text if text.isascii() and text.rstrip("=").replace("+", "").replace("/", "").isalnum() else ""


def private_keys(line: str, above: str = "") -> Iterator[Hit]:
    body = body_of(line) if opens_key(above[-200:]) else ""
    if body and not is_masked(body):
        yield Hit(line.index(body), line.index(body) + len(body), PRIVATE_KEY)
    headers = _headers(line)
    for header in headers:
        inline = re.compile(_BODY).match(line, header.end())
        if inline:
            yield Hit(header.start(), inline.end(), PRIVATE_KEY)
    if opens_key(line):
        yield Hit(headers[-1].start(), headers[-1].end(), PRIVATE_KEY)
