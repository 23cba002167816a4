"""Reading cells as people do: their words, dates, amounts and so on, and from those each column's type."""
