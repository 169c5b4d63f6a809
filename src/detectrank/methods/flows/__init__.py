"""Matching alerts to flows, and grouping the flows that are not independent."""
