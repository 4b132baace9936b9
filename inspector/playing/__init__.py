"""Running frames in any order, and what the console holds at each step of one."""
