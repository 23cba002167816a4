"""A requester's rules: rows that differ in a column are never one entity, and rows that agree in one always are."""
