"""Keeping answers good: the tutorial, the qualification test, gold HITs, flags and pauses."""
