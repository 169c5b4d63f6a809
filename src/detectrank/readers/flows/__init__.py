"""Tables of labelled flows."""
