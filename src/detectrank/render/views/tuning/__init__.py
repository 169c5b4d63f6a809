"""The parts of what a tuning says."""
