"""Detectors over time: incidents and stretches of quiet time as cases."""
