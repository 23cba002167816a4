"""Mixing the answers of language models with those of people."""
