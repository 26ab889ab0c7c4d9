"""The lessons' figures. Each `lessonNN` module draws that lesson's, in the one style of `style`."""
