"""What the scanner finds and passes. Every value is made up here, at run time."""

import json
import random
import string
import sys

import pytest
from detect_secrets.core.potential_secret import PotentialSecret
from hypothesis import given, settings
from hypothesis import strategies as st

import secret_cases
from git_handoff.gate.leaks import PRAGMA
from git_handoff.secrets.engine import secrets_on
from git_handoff.secrets.private_data import private_data
from git_handoff.secrets.scan import REDACTED, blank, read_lines, scan, suspects
from secret_sets import tuning
from support import made_up_key

CLEAN = secret_cases.clean_cases(tuning.CLEAN, 2)
LEAKS = list(secret_cases.secret_cases(tuning.SECRETS, 200))

# Runs the program, and ends it at the first thought of a network.
OFFLINE = """
import os, sys
from git_handoff.__main__ import main
reaching = ("socket.connect", "socket.get", "socket.send")
sys.addaudithook(lambda event, _: event.startswith(reaching) and os._exit(77))
import detect_secrets.core.scan
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(77))
main()
"""


def made_up(shape):
    return secret_cases.fill(shape, random.Random(5))


def blanked(text):
    return blank(text, scan(text))


def baseline_for(value, **more):
    entry = {"type": "Secret Keyword", "hashed_secret": PotentialSecret.hash_secret(value), "line_number": 1}
    return json.dumps({"version": "1.5.0", "results": {"HANDOFF.md": [entry]}, **more})


def test_made_up_credentials_are_found_and_their_look_alikes_pass():
    missed = [text for _, text, value in LEAKS if value in blanked(text)]
    assert len(missed) <= len(LEAKS) // 100, missed
    assert [text for text in CLEAN if scan(text)] == []


@pytest.mark.parametrize(
    ("sentence", "shape"),
    [
        ("Called it with § today", "sk-ant-api03-{u93}AA"),
        ("| prod | § |", "hf_{a34}"),
        ("Revoke § soon", "glptt-{h40}"),
        ("Revoke § soon", "pat{b14}.{h64}"),
        ("Staging uses § now", "prod-{b40}"),
        ("I made a new access token (§) for it", "{h32}"),
        ("I made a new webhook secret, §, and saved it", "{h32}"),
        ("Wi-Fi password in the lab: §", "{Word}{d3}!"),
        ("docker login --password § example.com", "{word}-{word}-{word}-{word}"),
        ("I rotated the key; the new value is `§`.", "{h64}"),
        ("Authenticate with § from now on", "{uuid}"),
        ("§ is the production API key, so take care", "{h40}"),
        ("Log in with password §, then wait", "{word}-{word}-{word}-{d2}"),
        ("Run `./sync --token §` next", "{word}-{word}-{d4}"),
        ("When the VPN asks for a password, enter § and wait", "{Word}@{d3}"),
        ("Credential for the importer:\n\n```\n§\n```", "{h32}"),
        ("Dashboard login: admin / §", "{word}-{word}-{word}-{word}"),
        ("postgres://app:§@db/shop", "{Word}%S{d3}"),
        ("curl --user deploy:'§' https://example.com", "{Word}{d3}!x"),
        ("wandb login §", "{h40}"),
        ("mvn verify -Dsonar.login=§", "{h40}"),
        ("psexec -u admin -p § cmd", "{word}_{word}"),
        ('"credentials": "§"', "{h32}"),
        ("BUNDLE_GEMS__EXAMPLE__COM=team:§", "{h8}"),
        ("bundle config set --global gems.example.com team:§", "{h8}"),
        ("https://hooks.zapier.com/hooks/catch/§/", "{d7}/{l7}"),
        ("https://outlook.office.com/webhook§", "/{uuid}@{uuid}/IncomingWebhook/{h32}/{uuid}"),
        ("The kit says §", "A3-{c6}-{c6}-{c5}-{c5}-{c5}-{c5}"),
        ("Revoke § soon", "xoxs-{d12}-{d12}-{d12}-{h64}"),
        ("Revoke § soon", "shippo_live_{h40}"),
        ("Revoke § soon", "rdme_{l70}"),
        ("The password is §...", "{Word}{d4}"),
        ("smtp_pass=§", "{word}"),
        ("The admin pass is §", "{Word}{d3}"),
        ("| pass | § |", "{Word}{d3}!"),
        ("| User | Pass |\n|---|---|\n| ops | § |", "{Word}{d3}!"),
        ("alter user app identified by '§';", "{word}"),
        ("Cookie: §", "sessionid={l32}"),
    ],
)
def test_only_the_value_is_blanked(sentence, shape):
    assert blanked(sentence.replace("§", made_up(shape))) == sentence.replace("§", REDACTED)


pieces = st.sampled_from([*(text for _, text, _ in LEAKS[::7]), *CLEAN[::3]]).flatmap(
    lambda text: st.sampled_from([text, *text.split()])
)


@settings(max_examples=500)
@given(
    st.lists(st.one_of(pieces, st.text(string.printable + "İ密", max_size=6)), max_size=5),
    st.sampled_from(" \n|"),
)
def test_the_screen_never_hides_a_finding(parts, glue):
    text = glue.join(parts)
    found = [line for line in read_lines(text) if secrets_on(line)]
    assert set(found) <= set(suspects(text))


@pytest.mark.parametrize(
    "line",
    [
        "The password goes through Argon2id, and the vault is sealed with XChaCha20-Poly1305.",
        "this.signingKey = crypto.pbkdf2Sync(phrase, salt)",
        "this.#password = this.#hashPassword(given);",
        "hint={errors.password?.message}",
    ],
)
def test_calls_and_names_of_ciphers_are_no_values(line):
    assert blanked(line) == line


def test_a_pragma_or_a_baseline_allows_one_value_and_no_other(gated):
    key, other = made_up_key(1), made_up_key(2)
    gated.stage("HANDOFF.md", f"The fixture is {key} {PRAGMA}\n")
    assert gated.rules("check") == []
    gated.stage("HANDOFF.md", f"The fixture is {key}\nand so is {other}\n")
    gated.stage(".secrets.baseline", baseline_for(key))
    assert [found["line"] for found in gated.json("check")["findings"] if found["rule"] == "secret"] == [2]


def test_what_a_baseline_allows_lapses_with_it(gated):
    gated.stage("HANDOFF.md", f"The fixture is {made_up_key()}\n")
    gated.stage(".secrets.baseline", baseline_for(made_up_key()))
    assert gated.rules("check") == []
    gated.git("rm", "-qf", ".secrets.baseline")
    assert gated.rules("check") == ["secret"]


def test_scanning_opens_no_socket_even_when_the_baseline_asks_to_verify(gated):
    policy = {"path": "detect_secrets.filters.common.is_ignored_due_to_verification_policies", "min_level": 3}
    plugins = [{"name": name} for name in ("SlackDetector", "StripeDetector", "AWSKeyDetector")]
    gated.stage(".secrets.baseline", baseline_for("other", filters_used=[policy], plugins_used=plugins))
    gated.stage("HANDOFF.md", made_up("xoxb-{d12}-{d13}-{b24}\nsk_live_{b24}\nAKIA{c16}\n"))
    assert gated.run(sys.executable, "-c", OFFLINE, "check", code=1).text.count(": secret: ") == 3


@pytest.mark.parametrize("locale", ["C", "en_US.ISO-8859-1", "ja_JP.eucJP"])
def test_a_key_beside_cjk_text_is_refused_under_any_locale(gated, locale):
    gated.stage("HANDOFF.md", f"# 引き継ぎ\n\n本番の鍵は{made_up_key()}です。\n")
    refusal = gated.commit(code=1, env={"LC_ALL": locale, "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}).text
    assert "HANDOFF.md:3: secret" in refusal and made_up_key() not in refusal


def card_number():
    start = "4" + "".join(random.Random(1).choices(string.digits, k=14))
    total = sum(sum(divmod(int(digit) * (2 - place % 2), 10)) for place, digit in enumerate(start))
    return start + str(-total % 10)


@pytest.mark.parametrize(
    ("line", "kinds"),
    [
        (f"Charged {card_number()} twice", ["payment card number"]),
        ("Their number is " + "-".join(["536", "22", "8145"]), ["US social security number"]),
        ("Call +" + " ".join(["49", "30", "23125123"]), ["phone number"]),
        ("Reported by " + "@".join(["k.x", "mailbox.org"]), ["personal e-mail address"]),
        ("In ~/Drive/" + "@".join(["k.x", "gmail.com"]) + "/notes", ["personal e-mail address"]),
        ("See exports/" + "@".join(["k.x", "outlook.com"]) + ".txt", ["personal e-mail address"]),
        ("The icon is " + "@".join(["logo", "gmail.png"]), []),
        ("Written by " + "@".join(["author", "mailbox.org"]), []),
        ("Ask support@mailbox.org, someone@example.com or 1+x@users.noreply.github.com", []),
        ("Paid with the test card " + "4242" * 4 + " at 2027-01-02 16:30:05 +0100 (+1200 -340)", []),
        ("git clone git@code.mailbox.org:shop.git, then npm i left-pad@1.3.0", []),
        ("Versions may end in +20270102163005, and the form takes +1 212 555 1234", []),
        ("Co-authored-by: A Bot <" + "@".join(["abot", "mailbox.org"]) + ">, or jane.doe@uni.edu", []),
    ],
)
def test_private_data(line, kinds):
    assert [hit.kind for hit in private_data(line, lambda address: address.startswith("author@"))] == kinds
