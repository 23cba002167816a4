"""Making HITs whose answer is known, and flagging and pausing workers."""
