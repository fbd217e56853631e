"""Remove a JPEG's metadata without touching its pixels, which Pillow can't do."""

import re

_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd7\xff]")
_START_OF_SCAN, _END = 0xDA, 0xD9
# Frame headers, Huffman and quantisation tables, the restart interval and the scans.
_PICTURE = {0xC0, 0xC1, 0xC2, 0xC4, 0xDB, 0xDD, _START_OF_SCAN}
_JFIF, _ADOBE, _COMMENT = 0xE0, 0xEE, 0xFE


def without_metadata(jpeg: bytes) -> bytes | None:
    """Only the segments that decoding needs; a clean file comes back unchanged.

    Returns None for a coding that hosted providers may not read, or a structure that isn't understood.
    """
    kept, position = [jpeg[:2]], 2
    while found := _MARKER.search(jpeg, position):
        start, marker = found.start(), found[0][1]
        if marker == _END:
            # Phones append previews and videos after this marker.
            return b"".join([*kept, found[0]])
        position = start + 2 + int.from_bytes(jpeg[start + 2 : start + 4])
        if marker == _START_OF_SCAN and (following := _MARKER.search(jpeg, position)):
            position = following.start()
        segment = jpeg[start:position]
        # These two say how colour is coded. Their lengths here leave no room for a thumbnail or text.
        if marker == _JFIF and segment[4:9] == b"JFIF\0" and len(segment) >= 18:
            kept.append(b"\xff\xe0\x00\x10" + segment[4:16] + b"\0\0")
        elif marker == _ADOBE and segment[4:9] == b"Adobe" and len(segment) >= 16:
            kept.append(b"\xff\xee\x00\x0e" + segment[4:16])
        elif marker in _PICTURE:
            kept.append(segment)
        elif not (0xE0 <= marker <= 0xEF or marker == _COMMENT):
            return None
    return None
