"""A project's language models: adding and steering them, what they spend, and what they are told."""
