"""The extra rules of each dialect of C. A file is imported only when its dialect is scanned."""
