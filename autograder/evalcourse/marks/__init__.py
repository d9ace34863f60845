"""From graded submissions to marks: the gradebook, lateness and where each student stands."""
