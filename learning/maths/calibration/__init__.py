"""Correcting the model's own account of its doubt, by what that account has been worth on tables with known truth."""
