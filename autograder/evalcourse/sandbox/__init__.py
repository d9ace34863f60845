"""The student's side of grading. Nothing here may import the catalogue or read a master."""
