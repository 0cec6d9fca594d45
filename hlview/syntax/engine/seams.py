"""Where a text can be cut, so that each piece is scanned alone and reads as it would in the whole."""


class Seams:
    """Is given each chunk of one text in turn. This class itself finds none.

    `lead` is what must be scanned before the text that follows the latest seam. It is not shown.
    """

    lead = ""

    def last_in(self, chunk: str) -> int:
        """The offset of the last seam in this chunk, which is at the start of a line, or 0."""
        return 0
