import html
import re
from pathlib import Path
from xml.etree import ElementTree

HOSTILE = "// </pre><script>alert(1)</script> & [bold] {unique_id} \x1b\n__global__ void k() {}\n"


def test_html_holds_the_text_and_nothing_from_outside(hlview):
    page = hlview("--format=html", "-t", "light", "reduce.cu").out
    body = page.partition("<pre>\n")[2].partition("</pre>")[0]
    assert html.unescape(re.sub("<[^>]*>", "", body)) == Path("reduce.cu").read_text()
    assert "background-color: #ffffff" in page
    assert '<span class="gpu-kernel">reduce</span>' in page
    assert "http" not in page


def test_text_and_names_stay_text(hlview, write):
    name = write("<img src=x>&[b].cu", HOSTILE)
    page = hlview("--format=html", "--style=header", name).out
    assert "<script" not in page
    assert "<img" not in page
    picture = ElementTree.fromstring(hlview("--format=svg", name).out)
    shown = "".join(picture.itertext()).replace("\xa0", " ")
    assert name in shown
    assert HOSTILE.partition("\x1b")[0] + "␛" in shown


def test_both_honour_numbers_and_the_choice_of_lines(hlview):
    for output_format in ("html", "svg"):
        text = hlview("--format", output_format, "-n", "-k", "lane_id", "-r", ":22", "reduce.cu").out
        assert re.search(r"22<", text)
        assert ("laneid" in text, "return" in text, "warp_sum" in text, "url(http" in text) == (
            True,
            False,
            False,
            False,
        )


def test_an_svg_has_a_limit(hlview):
    result = hlview("--format=svg", stdin="x\n" * 6000)
    assert (result.status, result.out, "at most 5000 lines" in result.err) == (2, "", True)
