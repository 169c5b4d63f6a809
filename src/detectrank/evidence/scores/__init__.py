"""Detectors' scores on labelled events."""
