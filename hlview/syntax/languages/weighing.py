"""Weighs the evidence for languages in a text. A file whose name leaves no doubt does without."""

from collections.abc import Callable, Iterable

from hlview.syntax.languages import signs
from hlview.syntax.languages.evidence import Signs
from hlview.syntax.languages.language import Language


def _evidence_for(language: Language) -> Callable[[str], int]:
    """Says how strongly a text speaks for the language. Zero is not at all."""
    return getattr(signs, language.evidence) if language.evidence else lambda _: 0


def signs_of(language: Language) -> Signs | None:
    """Its evidence, where that can be looked for quickly."""
    evidence = _evidence_for(language)
    return evidence if isinstance(evidence, Signs) else None


def likeliest(languages: Iterable[Language], text: str) -> Language | None:
    """The one with the strongest evidence in `text`, or the first of several; None if there is none."""
    best, most = None, 0
    for language in languages:
        if (strength := _evidence_for(language)(text)) > most:
            best, most = language, strength
    return best
