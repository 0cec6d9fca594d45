"""Offline help on the built-in names of the GPU languages, and on their instructions."""

from hlview.reference.explanation import Explanation
from hlview.reference.lookup import explain, language_around, similar_names

__all__ = ["Explanation", "explain", "language_around", "similar_names"]
