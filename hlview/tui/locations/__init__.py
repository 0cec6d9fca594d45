"""A tool's output in the pager. The keys are in `commands/locations.py`."""
