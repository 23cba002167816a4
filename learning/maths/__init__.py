"""The mathematics of learning. Imports no Django."""
