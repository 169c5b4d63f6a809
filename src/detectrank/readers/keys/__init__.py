"""Answer keys: one small module for each format, listed in `formats`."""
