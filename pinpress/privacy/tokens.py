"""The forms of tokens, and a quick way to find them in any file.

The prefixes, alphabets and lengths are those that the rules of Gitleaks record (MIT licence,
github.com/gitleaks/gitleaks, `config/gitleaks.toml` of July 2026). Only forms with a prefix of
their own are taken, so that a hash or an image is never mistaken for one. Most lengths are
given as the least, since issuers lengthen their tokens.
"""

import re
from collections.abc import Iterator
from functools import cache
from string import ascii_letters, digits

from pinpress.patterns import regex

_A, _W, _H, _B = "[A-Za-z0-9]", "[A-Za-z0-9_-]", "[0-9a-fA-F]", "[A-Za-z0-9+/]"
# No ordinary word ends in these prefixes, so they count wherever they stand.
_ANYWHERE = {
    "a GitHub token": f"gh[pousr]_{_A}{{36,}}|github_pat_[A-Za-z0-9_]{{60,}}",
    "a GitLab token": f"gl(?:pat|ptt|dt|rt|ft|cbt|imt|oas|soat|agent)-{_W}{{20,}}",
    "an Anthropic key": f"sk-ant-(?:api|admin|oat)[0-9]{{2}}-{_W}{{32,}}",
    "a PyPI token": f"pypi-AgE{_W}{{50,}}",
    "a Slack token": (
        f"xox[abeoprs]-[0-9]+-[A-Za-z0-9-]{{18,}}|xapp-[0-9]-[A-Z0-9]+-[0-9]+-{_A}{{16,}}"
    ),
    "a Slack webhook": rf"hooks\.slack\.com/(?:services|workflows|triggers)/{_B}{{43,}}",
    "a DigitalOcean token": f"do[opr]_v1_{_H}{{64}}",
    "a Shopify token": f"shp(?:at|ca|pa|ss)_{_H}{{32}}",
    "a RubyGems key": f"rubygems_{_H}{{48}}",
    "a Linear key": f"lin_api_{_A}{{40}}",
    "a Perplexity key": f"pplx-{_A}{{48}}",
    "a PlanetScale token": f"pscale_(?:tkn|oauth|pw)_{_W}{{32,}}",
    "a Postman key": f"PMAK-{_H}{{24}}-{_H}{{34}}",
    "a Sentry token": f"sntryu_{_H}{{64}}|sntrys_eyJ{_B}{{40,}}",
    "a Brevo key": f"xkeysib-{_H}{{64}}-{_A}{{16}}",
    "a Heroku key": f"HRKU-AA{_W}{{58}}",
    "a 1Password token": f"ops_eyJ{_B}{{250,}}",
    "an age key": "AGE-SECRET-KEY-1[A-Z0-9]{58}",
}
# These count at the start of a word: `task-` and a hash is no key.
_AS_A_WORD = {
    "an OpenAI key": f"sk-(?:proj|svcacct|admin)-{_W}{{40,}}|sk-{_A}{{40,}}",
    "a Hugging Face token": f"hf_{_A}{{34,}}|api_org_{_A}{{34,}}",
    "a Stripe key": f"sk_(?:live|test|prod)_{_A}{{20,}}|rk_(?:live|test|prod)_{_A}{{20,}}",
    "an npm token": f"npm_{_A}{{36,}}",
    "a SendGrid key": rf"SG\.{_W}{{22}}\.{_W}{{43}}",
    "a Notion token": f"ntn_[0-9]{{11}}{_A}{{35}}",
    "a Prefect key": f"pnu_{_A}{{36}}",
    "a Pulumi token": f"pul-{_H}{{40}}",
    "a Grafana token": f"glsa_{_A}{{32}}_{_H}{{8}}|glc_{_B}{{32,}}",
    "a Vault token": rf"hv[sb]\.{_W}{{90,}}",
    "a Doppler token": rf"dp\.pt\.{_A}{{43}}",
    "an Airtable token": rf"pat{_A}{{14}}\.{_H}{{64}}",
    "a JSON Web Token": rf"eyJ{_W}{{16,}}\.eyJ{_W}{{16,}}\.{_W}{{16,}}",
}
# Base64 could spell these by chance, so they count only where none of it stands on either side.
_BY_ITSELF = {
    "an AWS access key": "A(?:KIA|SIA)[A-Z0-9]{16}",
    "a Google API key": f"AIza{_W}{{35}}",
    "a Databricks token": f"dapi{_H}{{32}}",
    "an Alibaba Cloud key": f"LTAI{_A}{{20}}",
    "an Artifactory key": f"AKCp{_A}{{69}}",
}
_FORMS = _ANYWHERE | _AS_A_WORD | _BY_ITSELF
_ANY = regex("|".join(_FORMS.values()))
# What stands between the two lines may be line ends, their escapes, quotes and headers.
_PRIVATE_KEY = regex(
    rf"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:(?!-----).){{0,200}}?({_B}{{60,}})", re.S
)
_AFTER_AN_ESCAPE = regex(r"(?:\\[nrt]|%[0-9A-F]{2}|\\u[0-9a-f]{4}|[0-9]m)$")
_PLACEHOLDER = regex(r"[xX]{12}|EXAMPLE")

_BASE64 = (ascii_letters + digits + "+/").encode()
_OF_A_TOKEN = bytes(ord("#" if byte in _BASE64 + b"_-.%\\" else " ") for byte in range(256))
_SHORTEST = b"#" * 20
_OF_AN_IMAGE = 2000  # characters of base64 in a row


def tokens_in(data: bytes) -> Iterator[tuple[str, str]]:
    """Each token, with what it is."""
    if words := "\n".join(dict.fromkeys(_long_words(data))):
        at = 0
        while found := _ANY.search(words, at):
            kind = _kind(found)
            if kind and not _PLACEHOLDER.search(found[0]):
                yield found[0], kind
            at = found.end() if kind else found.start() + 1
    if b"PRIVATE KEY" in data:
        for key in _PRIVATE_KEY.finditer(data.decode("latin-1")):
            if not _PLACEHOLDER.search(key[1]):
                yield key[1][1:], "a private key"  # its first letter may be the n of an escape


def _long_words(data: bytes) -> Iterator[str]:
    """Finding these takes no regular expression, and leaves little for one to search."""
    marks, end = data.translate(_OF_A_TOKEN) + b" ", 0
    while (start := marks.find(_SHORTEST, end)) >= 0:
        word = data[start : (end := marks.find(b" ", start))]
        if len(word) < _OF_AN_IMAGE or word.translate(None, _BASE64 + b"\\"):
            yield word.decode()


def _kind(found: re.Match[str]) -> str | None:
    """None if it is only part of something else."""
    kind = next(kind for kind, form in _compiled().items() if form.fullmatch(found[0]))
    before = found.string[max(found.start() - 6, 0) : found.start()]
    before, after = (
        _AFTER_AN_ESCAPE.sub(" ", before)[-1:],
        found.string[found.end() : found.end() + 1],
    )
    if kind in _AS_A_WORD and before.isalnum():
        return None
    if kind in _BY_ITSELF and (before + after).strip(" \n.%\\"):
        return None
    return kind


@cache
def _compiled() -> dict[str, re.Pattern[str]]:
    return {kind: re.compile(form) for kind, form in _FORMS.items()}
