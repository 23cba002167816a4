"""Users' files as tables of text, and tables as files. Imports no Django."""
