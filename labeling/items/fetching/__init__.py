"""Fetching the pages of items that have only a URL."""
