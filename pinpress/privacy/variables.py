"""Says which environment variables hold a credential."""

from pinpress.patterns import regex

SHORTEST = 12
# By the last word, so `MAX_TOKENS`, `TOKEN_FILE` and `KEY_COLUMN` are none.
_NAMED = regex(
    r"(?:(?:^|_)(?:KEY|PAT|PASS|AUTH|CREDENTIALS?)|_PWD|APIKEY|TOKEN|SECRET|PASS(?:WORD|WD|PHRASE))"
    r"(?:_?\d+|_(?:BASE|PROD|DEV|TEST|STAGING))?$"
)
_PUBLIC = regex(r"(?:^|_)(?:PUBLIC|PUBLISHABLE)_")
_A_FILE = regex(r"(?:~?|[A-Za-z]:|\.\.?)[/\\].*\.\w{2,4}|[\w./-]+\.(?:json|pem)")


def is_credential(name: str, value: str) -> bool:
    """Some variables, like GOOGLE_APPLICATION_CREDENTIALS, only name the file that holds one."""
    return (
        len(value.strip()) >= SHORTEST
        and bool(_NAMED.search(name.upper()))
        and not (_PUBLIC.search(name.upper()) or _A_FILE.fullmatch(value))
    )
