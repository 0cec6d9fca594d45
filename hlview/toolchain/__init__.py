"""Compiled code: running compilers safely, and reading their resources, instructions and line tables."""
