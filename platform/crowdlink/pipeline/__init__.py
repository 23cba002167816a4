"""What moves a project along: the sweep decides what is due, and the plan and run jobs do it."""
