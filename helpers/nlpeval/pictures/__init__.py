"""The lessons' pictures and explorers, one module a subject."""
