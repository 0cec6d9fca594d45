"""The mode for `LESSOPEN` and `~/.lessfilter`: colours, or else silence, so that less shows the file itself."""

from itertools import chain

from hlview.base.output import write
from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import InputError
from hlview.project.reading import highlighter_for
from hlview.render.choice import look_for
from hlview.render.formats import ListingFormat
from hlview.render.markup import Markup
from hlview.source.reader import Input
from hlview.structure.excerpts import LinePicker


def print_for_less(source: Input, settings: Settings) -> int:
    look = look_for(settings, lambda: None)
    # Text taken from a pipe could not be put back.
    if look.theme is None or not source.is_regular_file:
        return 1
    highlighter = highlighter_for(source.name, settings_for(source.name, settings))
    blocks = highlighter.spans(source.chunks())
    try:
        first = next(blocks, None)
    except InputError:
        return 1
    if first is None or highlighter.language.is_plain:
        return 1
    listing = ListingFormat(Markup(look), settings, None, has_headers=False, on_terminal=False)
    for piece in listing.file(source.title, LinePicker(settings).excerpts(chain([first], blocks)), {}):
        write(piece)
    return 0
