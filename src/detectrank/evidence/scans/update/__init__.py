"""A marked key brought up to date: with the code, with new findings, and with their triage."""
