"""Macros and conditionals."""
