"""A class's notebooks: find the students, check their work in a sandbox, and report."""
