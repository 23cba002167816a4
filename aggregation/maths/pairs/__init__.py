"""From votes on pairs to a probability for each pair, and a quality for each worker."""
