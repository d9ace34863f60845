"""The instructor's side of the course: nbgrader plug-ins, the catalogue and LMS formats."""
