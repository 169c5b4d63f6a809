"""Alert logs of intrusion detectors."""
