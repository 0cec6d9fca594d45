"""The command: its arguments, and one file for each mode."""
