"""Self-contained HTML pages: feedback for each student, and the class report."""
