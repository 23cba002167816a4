"""Simulated workers, and projects run with them."""
