"""What workers earn, and paying it once. Amounts are whole cents."""
