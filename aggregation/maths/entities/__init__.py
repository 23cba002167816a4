"""From scored pairs to one consistent set of entities."""
