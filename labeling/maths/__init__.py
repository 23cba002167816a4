"""The mathematics of labeling. Imports no Django."""
