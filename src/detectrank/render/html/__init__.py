"""Documents as pages that work offline, and as the output of a notebook's cell."""
