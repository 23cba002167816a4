"""Reading and writing users' files. Imports no Django."""
