"""Decides the outcome for a number that has a tie. One that has none gets a first look."""

from pinpress.checks.comparing.cases import Case
from pinpress.checks.comparing.guards import CLEARLY, obstacle
from pinpress.checks.outcomes import Outcome


def decide(case: Case) -> Outcome:
    kind, sources, edited = case.tie.kind, case.sources, case.pair.edited
    if _is_another_number(case):
        return case.first_look()._replace(unpinned=True)
    if kind == "given":
        return Outcome(kind)
    if case.holds:
        if _may_mean_another_row(case) and (other := case.points_elsewhere(CLEARLY)):
            reason = "the sentence points at another value now"
            return Outcome(kind, (other,), "drift", obstacle=reason)
        again = kind == "unsure" and case.looks_again and not case.is_reranked
        settled = case.first_look() if again else None
        return settled if settled and settled.is_sure else Outcome(kind, sources, unpinned=edited)
    if all(source.gives(case.mention) for source in sources):
        return Outcome(kind, sources, "gone")
    if case.is_a_limit:
        return Outcome(kind, sources, "false")
    if edited and case.in_sum and not case.has_moved:
        return Outcome(kind, sources, "edited")
    if edited and not case.has_moved and case.first_look().account == "unaccounted":
        return Outcome("unaccounted", sources, "mismatch")
    reason = obstacle(case)
    return Outcome(kind, sources, "drift", mendable=not reason, obstacle=reason)


def _is_another_number(case: Case) -> bool:
    """Whether the author has changed it, or its words, so much that the tie is not about it."""
    kind, edited = case.tie.kind, case.pair.edited
    if case.is_a_limit and (edited or not case.mention.bound):
        return True
    if kind == "given":
        return edited or case.is_rewritten
    if kind == "bound":
        return case.is_rewritten and case.holds
    if case.tie.note and (edited or case.is_rewritten):  # from history: nobody pinned this tie
        return case.holds or case.has_moved or case.first_look().account != "unaccounted"
    if edited:
        return (kind == "unsure" and not case.in_sum) or not case.sources
    if not case.is_reworded:
        return False
    look = case.first_look()
    if not case.holds:
        return case.superseded or (look.is_sure and case.points_elsewhere(1) is not None)
    may_mean_another = kind != "unsure" and (case.is_rewritten or case.has_a_new_label())
    return look.is_sure or bool(look.fault) or may_mean_another


def _may_mean_another_row(case: Case) -> bool:
    """As "the best accuracy" and "the final loss" do, once the rows have changed."""
    if case.is_answered or case.tie.kind == "unsure" or case.pair.edited:
        return False
    if case.is_reworded:
        return not case.sources[0].operation
    unnamed = any(operand.rank for source in case.followed for operand in source.was.operands)
    disturbed = unnamed and (case.is_reranked or not case.has_same_output())
    return disturbed and not case.sources[0].operation
