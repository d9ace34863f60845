"""Canvas and Moodle: their downloads in, their grade imports out."""
