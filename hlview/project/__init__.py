"""Across files: roots, includes and look-ups. It knows no colours."""
