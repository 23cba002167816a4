"""Who the workers are, how good they are, and what they are paid."""
