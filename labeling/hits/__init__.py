"""The kinds of task, making HITs, their slots and leases, the budget, and giving up."""
