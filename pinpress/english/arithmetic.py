"""The words around a sum which say that it may not be meant as it stands."""

import re

from pinpress.patterns import regex

# Words that go on computing where the symbols stop.
OPERATING = frozenset(
    """times plus minus over by mod modulo log ln sin cos tan tanh sigmoid softmax relu exp
    sqrt root squared cubed twice half double choose per than less more floor ceil round
    dot xor factorial negative remainder rem r x out""".split()
)
PART_OF = regex(
    r"(?:\d|%|\b(?:half|thirds?|quarters?|root|square|cube|logarithm|inverse|reciprocal|percent"
    rf"|power|ceiling|abs|absolute value|(?:co)?sine|{'|'.join(sorted(OPERATING))}))\s+of\s*\Z",
    re.I,
)
BEFORE_A_FUNCTION = regex(r"-?\(?\d+(?P<decimals>\.\d+)?\)? (?:ln|log|sqrt|√)")
MEAN_OF = regex(r"\b(?:mean|average|midpoint)\s+of\s*\Z", re.I)
OTHER_ARITHMETIC = regex(
    r"\b(?:mod|modulo|binary|octal|hex|xor|boolean|GF|integer division"
    r"|floor division|round(?:s|ed|ing)? (?:up|down)|truncated|base[- ]\d+)\b"
    r"(?! (?:class|cross|label))",
    re.I,
)
OF_WHOLE_NUMBERS = ("binary", "octal", "hex", "xor", "boolean")
SUPPOSED = regex(
    r"\b(?:if|whether|is|not|when|unless|test|check|need|want|until|while)\b[^.=<>\n]{0,12}\Z", re.I
)
DENIED = regex(
    r"\W{0,12}(?:is |which is |that is )?(?:false|wrong|incorrect|not true|fails)\b", re.I
)
COUNTED = regex(r" (?:false|wrong|incorrect)\b")  # "= 9 false alarms", "= 4 wrong"
REMARK = regex(r" (?:an?|[A-Za-z]{2,}) [a-z]{2,}")
ANSWERED = regex(r"\s*\?|\W{0,24}(?:no|nope)\b", re.I)
