"""A job is a row. `queue` adds and hands out jobs, `attempts` runs them, and `recovery` rescues them."""
