"""C, C++ and the dialects built on them."""
