"""Sums up a tree of calls."""

from collections.abc import Iterable, Sequence

from hlview.project.calls import Call, Identity, identity_of, unfollowed_by
from hlview.structure.symbols import Symbol, counted

_UNDECIDED = "under an undecided #if"


def totals(calls: Sequence[Call]) -> Symbol:
    """The root of a tree, with its own facts and those of all that it calls. Each function counts once."""
    symbols = [call.symbol for call in _counted_once(calls)]
    return symbols[0]._replace(
        barriers=sum(each.barriers for each in symbols),
        atomics=sum(each.atomics for each in symbols),
        warp_operations=sum(each.warp_operations for each in symbols),
        shared=tuple(declaration for each in symbols for declaration in each.shared),
    )


def undecided_barriers(calls: Sequence[Call]) -> int:
    """Those of the total that no way reaches but through an undecided `#if`."""
    callees: dict[Identity, list[Identity]] = {}
    above: list[Identity] = []
    for call in calls:
        above[call.depth :] = [identity_of(call.symbol)]
        if call.depth and not call.is_undecided:
            callees.setdefault(above[-2], []).append(above[-1])
    certain, waiting = set(), [identity_of(call.symbol) for call in calls if not call.depth]
    while waiting:
        certain.add(identity := waiting.pop())
        waiting += callees.pop(identity, ())
    return sum(
        call.undecided_barriers if identity_of(call.symbol) in certain else call.symbol.barriers
        for call in _counted_once(calls)
    )


def facts_in_words(symbol: Symbol) -> str:
    return ", ".join(filter(None, (symbol.counts(), counted({"shared declaration": len(symbol.shared)}))))


def totals_in_words(calls: Sequence[Call]) -> str:
    return facts_in_words(totals(calls)) or "no barriers, atomics or shared memory"


def notes_on(call: Call) -> str:
    barriers = counted({"barrier": call.symbol.barriers if call.is_undecided else call.undecided_barriers})
    undecided = barriers and f"{barriers} {_UNDECIDED}"
    below = counted({"call": len(call.unfollowed_below)})
    return "; ".join(filter(None, (call.note, below and f"{below} below not followed", undecided)))


def doubts_about(calls: Sequence[Call]) -> str:
    """What may make the totals too small, and too large."""
    undecided = counted({"barrier": undecided_barriers(calls)})
    return "; ".join(filter(None, (unfollowed(calls), undecided and f"{undecided} {_UNDECIDED}")))


def unfollowed(calls: Iterable[Call]) -> str:
    count = counted({"call": len(frozenset().union(*map(unfollowed_by, calls)))})
    return count and f"{count} not followed"


def _counted_once(calls: Sequence[Call]) -> list[Call]:
    firsts: dict[Identity, Call] = {}
    for call in calls:
        if call.is_followed:
            firsts.setdefault(identity_of(call.symbol), call)
    stamps = {call.symbol.stamped_by for call in firsts.values()}  # Their facts are those of their kernels.
    return [call for call in firsts.values() if call.symbol.kind != "macro" or call.symbol.name not in stamps]
