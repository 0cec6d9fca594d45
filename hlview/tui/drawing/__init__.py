"""From state to pieces of text with the names of their styles. Drawing changes nothing.

The first screen is drawn with these before Textual is imported, so they and the parts of the model that they read
import neither Rich, typing, threading nor subprocess.
"""
