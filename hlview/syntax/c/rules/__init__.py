"""The rules that give names in C and C++ their roles. `order` lists them, and `idioms` says how to read one.

Where a shape could be a declaration or an expression, the name is left as it is.
"""
