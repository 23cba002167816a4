"""Putting HITs to a language model on an OpenAI-compatible server. Nothing here imports Django."""
