"""What other programs hear from a project and may ask of it: webhooks, and the reconciliation service."""
