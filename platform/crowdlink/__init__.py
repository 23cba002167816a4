"""Crowdlink: ask a crowd which things are the same."""
