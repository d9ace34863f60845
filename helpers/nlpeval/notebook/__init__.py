"""Read a saved notebook and line it up with its assignment, for `nlpeval check` and the grader."""
