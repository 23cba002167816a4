"""From answers to consensus, entities, rankings and worker quality."""
