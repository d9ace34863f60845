"""A Gradescope autograder that runs the same grader as `evalcourse grade`."""
