"""A learner's folder: copy the lessons, read the answers, check them, reset and update."""
