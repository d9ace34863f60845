"""A course folder, and what a unit is: its master, its blueprint and its digest."""
