"""Checking a run's entities by a sample: asking for it, drawing it, and what its answers come to."""
