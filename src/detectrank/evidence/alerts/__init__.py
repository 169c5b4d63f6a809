"""Alert logs, judged against flows or incidents."""
