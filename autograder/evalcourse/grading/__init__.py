"""The trusted side of grading: find, repair, run and score each submission."""
