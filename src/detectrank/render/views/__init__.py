"""What each kind of result says, written once for every output format."""
