"""`--list-themes`."""

from hlview.base import terminal
from hlview.base.output import complain, write
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line
from hlview.config.theme_files import theme_names
from hlview.errors import UsageError
from hlview.render.look import Look
from hlview.render.markup import Markup
from hlview.render.themes import load_theme
from hlview.syntax.languages.registry import CUDA

_SAMPLE = """\
  __global__ void scale(float4* v, int n) {  // One thread an element.
      __shared__ float gain[32];
      if (threadIdx.x < n) atomicAdd(&gain[0], sqrtf(v->x) * 0.5f);
      __syncthreads();
  }
"""


def run(_subject: str, _paths: list[str], settings: Settings) -> int:
    """With colour, each name has a preview; without, there are only the names, for scripts."""
    has_preview = terminal.wants_colour(settings.color)
    sample = CUDA.scanner({}).scan(_SAMPLE)
    status = 0
    for name in theme_names():
        if not has_preview:
            write(one_line(name) + "\n")
            continue
        try:
            theme = load_theme(name)
            markup = Markup(Look(theme, terminal.colour_depth()))
        except UsageError as error:
            complain(str(error))
            status = 1
            continue
        suits = "any background" if theme.appearance == "any" else f"{theme.appearance} background"
        about = markup.styled("gutter", one_line("; ".join(filter(None, (theme.description, suits)))))
        write(f"{markup.styled('header', one_line(name))}  {about}\n{markup.encoder.encode(sample)}\n")
    return status
