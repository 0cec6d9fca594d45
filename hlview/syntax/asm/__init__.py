"""Assembly languages."""
