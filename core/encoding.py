"""Turning bytes from outside into text."""

# Among every encoding there is, a short text with one accent would fit several.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def decode(data: bytes, errors: str = "replace") -> str:
    """`errors` is as for `bytes.decode`. Binary data comes back with its NULs."""
    import chardet  # Slow to import, and many commands read no file.

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    # chardet names no encoding for text with many control codes, such as a terminal's colours.
    return data.decode(found["encoding"] or "utf-8", errors)
