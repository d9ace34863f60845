"""Find a unit's key file, and read each exercise's cases from it."""
