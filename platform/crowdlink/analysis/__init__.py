"""The methods on data frames and files: what the Python API and the commands call. Imports no Django."""
