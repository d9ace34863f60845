"""The LMS: its class lists and downloads in; its grade imports and feedback zips out."""
