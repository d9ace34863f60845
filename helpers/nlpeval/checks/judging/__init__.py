"""Run an answer on its cases, compare the results and give a verdict. Start at verdicts.py."""
