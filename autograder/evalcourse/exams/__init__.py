"""Paper exams: set from the question bank, printed with Typst, and marked into the gradebook."""
