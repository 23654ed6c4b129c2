"""Says where a reader can see a fact, for a receipt to lead there."""

from pinpress.facts.index import Facts
from pinpress.model.facts import Exhibit, Fact, Origin
from pinpress.numbers.agreement import in_full


def exhibit(facts: Facts, fact: Fact) -> Exhibit:
    origin, value = fact.origin, in_full(facts.precise(fact)[0])
    if fact.kind == "variable" and not fact.size:
        origin = where_set(facts, origin.script, origin.name, fact.quote)
    if fact.kind == "table" and fact.slot:
        column = fact.slot.column.removeprefix(f"{origin.name}: ")
        return Exhibit(origin, fact.quote, value, fact.cell, fact.slot.row, column)
    return Exhibit(origin, fact.quote, value)


def where_set(facts: Facts, script: str, variable: str, expression: str) -> Origin:
    """The line that gave the value which `expression` reads of a variable."""
    code = next(facts.code[name] for name, run in facts.runs.items() if run.script.label == script)
    return Origin(script, "code", *code.line_that_sets(variable, expression), variable)
