"""Offline help on the built-in names of CUDA, OpenCL, HIP and PTX."""

from hlview.reference.explanation import Explanation
from hlview.reference.lookup import explain, similar_names

__all__ = ["Explanation", "explain", "similar_names"]
