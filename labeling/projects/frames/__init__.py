"""A project's items, answers and other inputs as data frames, for the methods and for download."""
