"""The parts of the screen. Each draws the pager's state, and holds none."""
