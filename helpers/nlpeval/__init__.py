"""Pictures, checks, data and file scoring for students. Holds no exercise's answer."""
