"""Offline help on the built-in names of CUDA, OpenCL, HIP and PTX."""

from hlview.structure.reference.explanation import Explanation
from hlview.structure.reference.lookup import explain, similar_names

__all__ = ["Explanation", "explain", "similar_names"]
