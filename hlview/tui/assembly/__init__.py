"""The assembly pane. It is loaded when it is first asked for; its keys are in `commands/assembly.py`."""
