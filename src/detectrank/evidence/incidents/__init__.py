"""Detectors judged against incidents. Both alert logs and score tables build on this."""
