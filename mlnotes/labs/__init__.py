"""The interactive labs. Each `lessonNN` module builds that lesson's on the one `engine`."""
