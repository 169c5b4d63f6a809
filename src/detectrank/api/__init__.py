"""The use cases, which are the Python API."""
