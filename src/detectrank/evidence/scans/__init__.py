"""Scanner reports, matched to an answer key."""
