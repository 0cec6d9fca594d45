"""Other languages, through Pygments."""
