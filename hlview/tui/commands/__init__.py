"""What the keys do, a topic a file. A file adds its keys by holding a `FEATURE`, from which the help is made too."""
