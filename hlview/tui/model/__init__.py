"""The pager's state, in parts. Nothing here knows Textual."""
