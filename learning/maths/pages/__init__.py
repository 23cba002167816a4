"""The `auto` scorer for web pages and other prose about namesakes."""
