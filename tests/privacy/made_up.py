"""Tokens that nobody issued. They are put together here, so that no scanner finds one."""

import random
from string import ascii_letters, ascii_uppercase, digits

ALNUM, HEX = ascii_letters + digits, "0123456789abcdef"
URL_SAFE = ALNUM + "_-"
# A form is its pieces in turn: text as it stands, or an alphabet and a length.
FORMS = {
    "a GitHub token": ("gh", "p_", (ALNUM, 36)),
    "a GitLab token": ("gl", "pat-", (URL_SAFE, 20)),
    "an Anthropic key": ("sk-", "ant-api03-", (URL_SAFE, 93), "AA"),
    "an OpenAI key": ("sk-", "proj-", (URL_SAFE, 156)),
    "a Hugging Face token": ("hf", "_", (ascii_letters, 34)),
    "an AWS access key": ("AK", "IA", (ascii_uppercase + "234567", 16)),
    "a Google API key": ("AI", "za", (URL_SAFE, 35)),
    "a Slack token": ("xo", "xb-", (digits, 12), "-", (digits, 12), "-", (ALNUM, 24)),
    "a Stripe key": ("sk", "_live_", (ALNUM, 24)),
    "a Databricks token": ("da", "pi", (HEX, 32)),
    "a PyPI token": ("pypi-", "AgEIcHlwaS5vcmc", (URL_SAFE, 60)),
    "a JSON Web Token": ("ey", "J", (ALNUM, 30), ".ey", "J", (ALNUM, 40), ".", (URL_SAFE, 43)),
}


def token(kind="a GitHub token", seed=0):
    rng = random.Random(seed)
    pieces = FORMS[kind]
    return "".join(p if isinstance(p, str) else "".join(rng.choices(p[0], k=p[1])) for p in pieces)
