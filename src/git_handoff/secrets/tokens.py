"""Secrets known by their own shape: a vendor's prefix, a key block, or plain randomness."""

import re
from collections.abc import Iterator
from functools import lru_cache

from git_handoff.secrets.values import Hit, is_hex, is_masked, is_opaque, jolts, oddness, segments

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
Sourcegraph: sgp_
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
Slack: xapp- xoxe. xoxe- xoxc- xoxd-
Linear: lin_api_ lin_oauth_
Notion: ntn_ secret_
Figma: figd_
Postman: PMAK-
HubSpot: pat-na1- pat-eu1-
Mailgun: key-
Brevo: xkeysib- xsmtpsib-
Mapbox: sk.eyJ
"""

_ROWS = [row.split(": ") for row in _TABLE.strip().split("\n")]
VENDORS = {prefix: vendor for vendor, prefixes in _ROWS for prefix in prefixes.split()}
PREFIXES = tuple(VENDORS)


_RUN = re.compile(r"[A-Za-z0-9_+/.~-]{16,}+=?=?")
_AIRTABLE = r"pat\w{14}\.[0-9a-f]{64}"  # its prefix alone starts too many words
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
_PUBLIC_STARTS = (
    "AAAAB3Nza",
    "AAAAC3Nza",
    "AAAAE2Vj",
    "age1",
    "bafy",
    "bafk",
    "bc1q",
    "iVBORw0",
    "_ZN",
    "0x",
)
_PUBLIC_LABELS = """
id ids uid uuid guid ulid cuid nanoid sid cid hash hashes checksum digest fingerprint thumbprint integrity
etag sha sha1 sha256 sha384 sha512 md5 h1 commit revision rev nonce cursor request trace span public pubkey
publishable sitekey address base64 document doc folder sheet spreadsheet playlist channel node build
deployment
"""
_PUBLIC_LABEL = frozenset(_PUBLIC_LABELS.split())


@lru_cache(maxsize=1)
def runs(line: str) -> list[tuple[int, str]]:
    """The long unbroken stretches of token characters, each with its place."""
    found = []
    for match in _RUN.finditer(line):
        run = match[0].lstrip("_+.~-")
        found.append((match.end() - len(run), run.rstrip(".")))
    return found


def opaque_runs(line: str) -> list[tuple[int, str]]:
    """The only places where a stock plugin is believed."""
    return [
        (start, run)
        for start, run in runs(line)
        if len(run) >= _SHORTEST_TOKEN and is_opaque(run) and not is_masked(run) and not _is_node_id(run)
    ]


def _is_node_id(run: str) -> bool:
    """Whether this is GitHub's id for a pull request, a review thread or the like."""
    kind, _, rest = run.partition("_")
    return kind.isupper() and len(kind) <= 6 and len(rest) <= 32 and rest.startswith(("kw", "kg", "lA", "lQ"))


def vendor_tokens(line: str, above: str = "") -> Iterator[Hit]:
    for start, run in runs(line):
        if run.startswith("pat") and re.match(_AIRTABLE, run):
            yield Hit(start, start + len(run), "Airtable Token")
        offset = 0
        for part in run.split("/"):
            if part.startswith(PREFIXES) and (kind := _vendor_of(run[offset : offset + 200])):
                yield Hit(start + offset, start + len(run), kind)
                break
            offset += len(part) + 1


def _vendor_of(token: str) -> str:
    prefix = max(filter(token.startswith, PREFIXES), key=len)
    body = token[len(prefix) :]
    pieces = segments(body)
    if len(body) < (12 if prefix == "npg_" else _SHORTEST_BODY) or is_masked(body):
        return ""
    if len(prefix) <= 4 and "/" in body[:_SHORTEST_BODY] and oddness(body) < 0.6:
        return ""
    generated = is_opaque(body) or (oddness(body) >= 0.45 and max(map(len, pieces)) >= 10)
    in_hex = len("".join(piece for piece in pieces if is_hex(piece))) >= 24
    return f"{VENDORS[prefix]} Token" if generated or in_hex else ""


def random_tokens(line: str, above: str = "") -> Iterator[Hit]:
    if opens_public_block(above) and body_of(line):
        return
    for start, run in opaque_runs(line):
        if _is_random(run) and not is_public_id(run) and not is_public_place(line, start):
            yield Hit(start, start + len(run), "Random Token")


def _is_random(run: str) -> bool:
    pieces = segments(run)
    # Words at the front are a vendor's prefix; they must not water the rest down.
    prefixed = False
    while len(pieces) > 1 and pieces[0].isalpha() and pieces[0].islower() and len(pieces[0]) < 12:
        pieces, prefixed = pieces[1:], True
    body = "".join(pieces)
    if body.islower() or body.isupper() or is_hex(body):
        longest = max(pieces, key=len)
        if is_hex(longest):
            return False
        return len(longest) >= (24 if prefixed else 28) and oddness(longest) >= 0.5
    if len(body) < (20 if prefixed else 24) or len(body) < 5 * len(pieces):
        return False
    mixed = [piece for piece in pieces if not is_hex(piece)]
    odd = sum(sum(jolts(piece)) for piece in mixed)
    return odd >= 12 and odd >= 0.52 * (len(body) - len(pieces)) and _word_share(body) < 0.5


def _word_share(body: str) -> float:
    """How much of the text is words, as in a name full of acronyms and numbers."""
    words = re.findall(r"[A-Z]?[a-z]{3,}", body)
    return sum(len(word) for word in words if sum(jolts(word)) <= len(word) // 6) / len(body)


def is_public_id(run: str) -> bool:
    pieces = segments(run)
    if run.startswith(_PUBLIC_STARTS) or pieces[0] in _PUBLIC_AT_ANY_LENGTH:
        return True
    if pieces[0] in _PUBLIC_PREFIX and len("".join(pieces[1:])) <= _LONGEST_ID:
        return True
    if run.startswith(("MDQ6", "MDU6", "MDEw", "MDEx", "MDEy", "MDE3", "MDg6", "MDY6", "MDM6")):
        return True  # the older form of GitHub's node ids
    if (len(run) == 46 and run.startswith("Qm")) or (len(pieces[-1]) == 26 and pieces[-1].startswith("01")):
        return True  # an IPFS id, a ULID
    stem, dot, extension = run.rpartition(".")
    if dot and stem and extension.isalpha() and extension.islower() and len(extension) <= 5:
        return True  # a file or a host
    folders = [part for part in run.split("/")[:-1] if len(part) > 2 and oddness(part) <= 0.25]
    return sum(folder.islower() for folder in folders) >= (1 if len(run) > 64 and "." in run else 2) or (
        bool(folders) and run.lstrip("/").startswith(folders[0]) and folders[0].islower()
    )


def is_public_place(line: str, start: int) -> bool:
    """Whether what starts here is part of a link, or is introduced as an id or a checksum."""
    before = line[max(0, start - 400) : start]
    word = before.rpartition(" ")[2]
    if before.endswith(("ssh-ed25519 ", "ssh-rsa ", "nistp256 ")):
        return True
    if "://" in word or (word.endswith(":") and line.startswith("//", start)):
        return True
    words = re.findall(r"[A-Z]?[a-z]+[0-9]*|[A-Z]+[0-9]*", before[-40:])
    labels = [word.lower() for word in words if word not in ("is", "was", "s")]
    if labels[-2:] in (["public", "key"], ["publishable", "key"], ["site", "key"], ["idempotency", "key"]):
        return True
    return bool(labels) and labels[-1] in _PUBLIC_LABEL


KIND = "Private Key"
CUES = ("private key", "putty-user-key-file")
_HEADER = r"BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-*|PuTTY-User-Key-File-\d: \S+"
_BODY = r"(?:\\[nr]|\s)*+([A-Za-z0-9+/=]{16,}+(?:(?:\\[nr]|\s)++[A-Za-z0-9+/=]++)*+)"


def opens_key(line: str) -> bool:
    """Whether the line ends in a key's header, so that the body follows."""
    if "PRIVATE KEY" not in line and "PuTTY-" not in line:
        return False
    return any(not line[match.end() :].partition("<!--")[0].strip() for match in _last_header(line))


def _last_header(line: str) -> list[re.Match[str]]:
    return list(re.finditer(_HEADER, line))[-1:]


def opens_public_block(line: str) -> bool:
    return "BEGIN " in line and line.rstrip().endswith((" PUBLIC KEY-----", " CERTIFICATE-----"))


def body_of(line: str) -> str:
    """The line's text, if it could be a line of a key's body."""
    text = line.strip(" \t>\"'")
    return text if text.isascii() and text.rstrip("=").replace("+", "").replace("/", "").isalnum() else ""


def private_keys(line: str, above: str = "") -> Iterator[Hit]:
    if opens_key(above[-200:]) and (body := body_of(line)) and not is_masked(body):
        yield Hit(line.index(body), line.index(body) + len(body), KIND)
    if "PRIVATE KEY" not in line and "PuTTY-" not in line:
        return
    for header in re.finditer(_HEADER, line):
        if inline := re.compile(_BODY).match(line, header.end()):
            yield Hit(header.start(), inline.end(), KIND)
    if opens_key(line):
        header = _last_header(line)[0]
        yield Hit(header.start(), header.end(), KIND)
