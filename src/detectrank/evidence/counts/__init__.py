"""Counts and rates, whose cases are unknown."""
