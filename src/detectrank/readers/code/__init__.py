"""Versions of the code that was scanned: a folder, or a commit."""
