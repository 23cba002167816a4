"""Every table of a project, for download in any format."""
