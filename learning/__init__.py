"""Features, models, candidate search, planning and name matchers."""
