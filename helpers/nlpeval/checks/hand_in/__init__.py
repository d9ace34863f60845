"""The checks of a whole notebook: its last cell, and the run of the saved file."""
