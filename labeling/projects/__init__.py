"""A project's life, who shares it, and its rows as data frames."""
