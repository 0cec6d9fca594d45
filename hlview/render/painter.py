"""The encoder, by its former name."""

from hlview.render.encoder import Encoder


class Painter(Encoder):
    paint = Encoder.encode
    paint_runs = Encoder.encode_runs
