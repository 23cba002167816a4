"""Bringing items, and tables about them, into a project."""
