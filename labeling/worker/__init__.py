"""The worker's pages and calls: claiming a HIT and submitting its answer."""
