"""Reading and writing the tables that users bring and take away. Imports no Django."""
