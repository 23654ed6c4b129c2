import base64
import hashlib
import json
import random

import pytest

from pinpress.privacy.tokens import tokens_in
from pinpress.privacy.variables import is_credential
from tests.privacy.made_up import FORMS, token


def found(text):
    return list(tokens_in(text.encode()))


@pytest.mark.parametrize("kind", FORMS)
@pytest.mark.parametrize(
    "around",
    [
        "{}",
        'key = "{}"',
        "a\\n{}\\n",
        "https://a.test/?key={}&b",
        "key%3D{}",
        "\x1b[0;31m{}",
        "«{}».",
    ],
)
def test_a_token_is_found_whatever_stands_around_it(kind, around):
    assert found(around.format(token(kind))) == [(token(kind), kind)]


@pytest.mark.parametrize("spell", [str, json.dumps, lambda text: json.dumps(text.splitlines(True))])
def test_a_private_key_is_found_by_its_content_and_not_by_its_first_line(spell):
    first = "-----BEGIN RSA " + "PRIVATE KEY-----\n"
    body = base64.encodebytes(random.Random(0).randbytes(600)).decode()
    assert [kind for _, kind in found(spell(first + body))] == ["a private key"]
    assert found(spell(first + "...\n-----END RSA PRIVATE KEY-----\n" + body)) == []


@pytest.mark.parametrize(
    "text",
    [
        hashlib.sha512(b"").hexdigest(),
        f"task-{hashlib.sha256(b'').hexdigest()}",
        "sk-toggleable__label-arrow sk-estimator-id-1 #sk-container-id-1",
        "hf_hub_download_with_a_rather_long_name_for_it",
        "gh" + "p_" + "x" * 36,
        "AK" + "IAIOSFODNN7EXAMPLE",
        f"iVBORw0KGgo+{token('an AWS access key')}/AAAA",
    ],
)
def test_what_only_looks_like_one_is_left_alone(text):
    assert found(text) == []


def test_no_image_is_taken_for_a_token():
    image = random.Random(0).randbytes(3_000_000)
    for data in (image, base64.b64encode(image), base64.encodebytes(image)):
        assert list(tokens_in(data)) == []


@pytest.mark.parametrize(
    "name", ["API_KEY", "HF_TOKEN", "PGPASSWORD", "db_pass", "CLIENT_SECRET", "OPENAI_API_KEY_2"]
)
def test_a_variable_that_is_named_like_a_credential_holds_one_of_twelve_characters(name):
    assert is_credential(name, "twelve chars")
    assert not is_credential(name, "eleven char")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MAX_TOKENS", "100000000000000"),
        ("TOKENIZER", "bert-base-uncased"),
        ("MONKEY", "a capuchin, mostly"),
        ("PWD", "/srv/some/folder"),
        ("KEY_COLUMN", "customer_number"),
        ("STRIPE_PUBLIC_KEY", "anyone may see this"),
        ("GOOGLE_APPLICATION_CREDENTIALS", "/etc/keys/account.json"),
    ],
)
def test_other_variables_hold_none(name, value):
    assert not is_credential(name, value)
