"""The mathematics of aggregation. Imports no Django."""
