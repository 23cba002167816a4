"""Uploads, and the jobs that bring them into a project: all of a file or none of it."""
