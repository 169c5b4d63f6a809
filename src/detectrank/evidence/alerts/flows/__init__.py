"""Alert logs, judged against labelled flows."""
