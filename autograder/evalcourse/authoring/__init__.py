"""From a master to what students are handed, and the proof that it grades rightly."""
