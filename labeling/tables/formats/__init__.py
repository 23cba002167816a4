"""One module for each format that we read. Each turns an open file into batches of text."""
