"""Where a finding must lie to match a case. Each kind of place has a module of its own."""
