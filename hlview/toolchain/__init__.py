"""Running compilers and reading their output. It knows no colours."""
