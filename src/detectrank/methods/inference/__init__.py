"""How sure a figure or a choice is: resampling, intervals, tests and verdicts."""
