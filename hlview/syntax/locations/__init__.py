"""The output of compilers, sanitizers and searches, whose lines name places in files."""
