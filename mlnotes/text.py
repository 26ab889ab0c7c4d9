"""From a message to a row of numbers."""

import re


def mask(message: str) -> str:
    """The message with each link, e-mail address and number replaced by a word for its kind."""
    message = re.sub(r"(?i)(?:(?:https?|ftp)://|\bwww\.)\S+", " _link_ ", message)
    message = re.sub(r"(?<!\S)\S+?@\S+", " _address_ ", message)
    return re.sub(r"\d+(?:[.,:/-]\d+)*", " _number_ ", message)
