"""Words what is wrong with a number, and what to do about it."""

from collections.abc import Sequence
from dataclasses import replace

from pinpress.checks.comparing.guards import most_precise, written
from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.outcomes import Outcome
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.wording import described, name_of
from pinpress.facts.index import Facts
from pinpress.model.documents import Document
from pinpress.model.problems import COMMAND, Location, Problem, WarningCode, shell_word
from pinpress.model.snapshots import Reread, Tie
from pinpress.numbers.agreement import brief

PIN = f"run `{COMMAND} pin`"
REVIEW = f"`{COMMAND} review`"


class Messages:
    """For one number. `choices` are the values that its sentence best points at."""

    def __init__(self, document: Document, facts: Facts, mention: Mention, tie: Tie | None) -> None:
        self._mode, self._facts, self._mention, self._tie = document.rules.mode, facts, mention, tie
        self._where, self._text = mention.where(document.source), mention.number.text

    def _as_written(self, source: Candidate) -> str:
        if source.reading.limit:
            percent = self._mention.number.percent
            return brief(source.value.scaleb(2 * percent)) + "%" * percent
        return written(self._mention, source, self._tie).text

    def _listed(self, title: str, choices: Sequence[Candidate]) -> str:
        lines = [f"  {self._as_written(c)}  {described(c, self._facts)}" for c in choices[:4]]
        return "\n".join([title, *dict.fromkeys(lines)]) if lines else ""

    def _others(self, choices: Sequence[Candidate]) -> str:
        others = [choice for choice in choices if not choice.gives(self._mention)][:2]
        return ", and ".join(f"{self._name(c)} is {self._in_brief(c)}" for c in others)

    def _name(self, source: Candidate) -> str:
        """Several files of results often have the same names."""
        file, files = source.fact.origin.script, self._facts.files
        return f"`{name_of(source)}`" + f" in {file}" * (len(files) > 1 and file in files)

    def _in_brief(self, choice: Candidate) -> str:
        """The prose's decimals say little of a much smaller value: 0.03 for 0.02514."""
        number = self._mention.number
        is_tiny = abs(choice.value) * 5 < abs(number.value) and not number.percent
        return brief(choice.value) if is_tiny else self._as_written(choice)

    def _label(self, source: Candidate) -> str:
        is_rescaled = source.reading.scale != 1 and not source.is_derived
        value = self._facts.precise(source.fact)[0] if is_rescaled else source.value
        return f"{described(source, self._facts)} = {brief(value, self._mention.number)}"

    @property
    def _retie(self) -> str:
        return f"run `{COMMAND} pin --retie {shell_word(str(self._where))}`"

    @property
    def _or_given(self) -> str:
        return f"if it is no result of yours, write [{self._text}](=given)"

    def _noted(self, problem: Problem) -> Problem:
        if not (self._tie and self._tie.note):
            return problem
        what = "it held" if self._mention.bound else f"it gave {self._tie.text}"
        return replace(problem, note=f"{what} {self._tie.note}")

    def drift(self, outcome: Outcome) -> Problem:
        moved = tuple(source for source in outcome.sources if not source.gives(self._mention))
        shown = most_precise(moved or outcome.sources)
        if self._tie and self._tie.note:
            way_out = f"; if it is right as it stands, write [{self._text}](=given)"
        else:
            way_out = (
                f", or pick its source in {REVIEW};"
                f" if it is right and quotes another result, {self._retie}"
            )
        help = f"{outcome.obstacle}, so correct it by hand{way_out}"
        problem = self._where.problem(
            "drift",
            f"the prose says {self._text}, the code gives {self._as_written(shown)}",
            f"run `{COMMAND} fix`, then reread the sentence" if outcome.mendable else help,
            label=self._label(shown),
        )
        if outcome.account == "unsure" and outcome.sources[1:]:
            message = f"the prose says {self._text}, and a value that it may quote has moved"
            detail = self._listed("those values are now", outcome.sources)
            problem = replace(problem, message=message, label="", detail=detail)
        return self._noted(problem)

    def gone(self, outcome: Outcome, choices: Sequence[Candidate]) -> Problem:
        assert self._tie
        what = "a value that it may quote" if outcome.sources else "the result that it quoted"
        place = self._tie.sources[0].operands[0].place
        problem = self._where.problem(
            "drift",
            f"the prose says {self._text}, and {what} is gone",
            f"if it was only renamed, {self._retie};"
            f" otherwise correct the number, or pick its source in {REVIEW}",
            label=f"was: {place.script} {place.key}".replace(":  ", ": "),
            detail=self._listed("the sentence now points at", choices[:2]),
        )
        return self._noted(problem)

    def false_bound(self, outcome: Outcome) -> Problem:
        bound = self._mention.bound
        source = next(s for s in outcome.sources if not s.gives(self._mention))
        problem = self._where.problem(
            "false-claim",
            f"the prose says {bound.relation if bound else ''} {self._text},"
            f" the code gives {self._as_written(source)}",
            "reword the sentence;"
            f" if the bound is about something else, write [{self._text}](=given)",
            label=described(source, self._facts),
        )
        return self._noted(problem)

    def sum_edited(self) -> Problem:
        assert self._tie
        return self._where.problem(
            "unpinned",
            f"{self._text} has replaced the pinned {self._tie.text}, and no script gives it",
            f"restore it; or, if the sum no longer quotes a result, {PIN}",
        )

    def unpinned(self, source: str) -> Problem:
        message = f"{self._text} is not in the snapshot yet"
        help = f"if that is where it comes from, {PIN}"
        return self._where.problem("unpinned", message, help, label=source)

    def mismatch(self, outcome: Outcome) -> Problem:
        source, number = most_precise(outcome.sources), self._mention.number
        message = f"the prose says {self._text}, the code gives {self._as_written(source)}"
        if outcome.fault == "cut":
            whole = brief(source.value.scaleb(2 * number.percent), number)
            message += f": {whole} was cut, and not rounded"
        help = f"run `{COMMAND} fix`" if outcome.mendable else self._how_to_settle([source])
        label = described(source, self._facts) if source.operation else source.fact.quote
        problem = self._where.problem("unaccounted", message, help, label=label)
        if self._mode == "strict":
            return problem
        code: WarningCode = "truncated" if outcome.fault == "cut" else "mismatch"
        return replace(problem, code=code, warning=(self._mode, code) != ("loose", "mismatch"))

    def unsure(self, outcome: Outcome, choices: Sequence[Candidate]) -> Problem:
        others = self._others(choices)
        message = f"the prose says {self._text}"
        if outcome.sources:
            message += f", which {self._name(outcome.sources[0])} gives, but perhaps by chance"
        return self._where.problem(
            "unsure",
            f"{message}; {others}" if others else message,
            f"correct it if it is wrong, or pick its source in {REVIEW}; {self._or_given}",
            detail=self._listed("the sentence may mean", choices) if choices[1:] else "",
        )

    def unaccounted(self, choices: Sequence[Candidate]) -> Problem:
        if self._mention.number.form == "comma":
            message = f"{self._text} has a decimal comma or a misplaced one, or is two numbers"
            help = f"write {self._text.replace(',', '.')}, move the comma, or put a space after it"
            return self._where.problem("unaccounted", message, help)
        message = f"{self._text} is not a number that the post's scripts give"
        message = f"nothing explains {self._text}" if self._mode == "loose" else message
        others = self._others(choices)
        return self._where.problem(
            "unaccounted",
            f"{message}; {others}" if others else message,
            self._how_to_settle(choices),
            detail=self._listed("the sentence may mean", choices),
        )

    def _how_to_settle(self, choices: Sequence[Candidate]) -> str:
        held = (c.fact.quote for c in choices[:1] if c.fact.kind == "variable" and not c.is_derived)
        expression = next(held, f"{next(iter(self._facts.runs), 'script')}.variable")
        claim = f", or name it like [{self._text}](={expression})" * (self._mode == "strict")
        return f"correct the number, or pick its source in {REVIEW}{claim}; {self._or_given}"


def stray_row(where: Location) -> Problem:
    return where.warning(
        "unaccounted",
        "this row matches none in the results that the rest of its table comes from",
        "name it as the results do; if it is from elsewhere, mark its numbers like [0.5](=given)",
    )


def reread(pending: Reread, where: Location, *, strict: bool, recalled: bool) -> Problem:
    help = f"correct what is no longer true; then confirm in {REVIEW},"
    help += f" or confirm all with `{COMMAND} pin --confirm`"
    if recalled:  # there is no snapshot to confirm it in
        help = "correct what is no longer true; this lasts until the new results are committed"
    problem = where.problem(
        "reread", pending.reason, help, detail=pending.changes.replace("; ", "\n")
    )
    return replace(problem, warning=recalled or not strict, minor=pending.minor)
