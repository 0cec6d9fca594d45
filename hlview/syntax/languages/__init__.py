"""The languages, and how one is picked."""
