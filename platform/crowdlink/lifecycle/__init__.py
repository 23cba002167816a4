"""Archiving, erasing and deleting, which reach into every app."""
