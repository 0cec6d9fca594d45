"""The places in a skeleton at which the outline has something to do. A longer match is one to step over."""

from hlview.base.patterns import pattern
from hlview.structure.skeleton import FUNCTIONS
from hlview.syntax.engine import kinds as k

EVENTS = f"{{}}{FUNCTIONS}{k.LAUNCHED_KERNEL}{k.DEFINED_TYPE}{k.DIRECTIVE}{k.DEFINED_MACRO}{k.TYPEDEF}"
EVENTS += k.KERNEL_START + k.KERNEL_END + k.BODY_START + k.BODY_END + k.INLINE_LAUNCH
EVENT = pattern(f"[{EVENTS}]")
# Parentheses with nothing of note inside are passed in one step.
EVENT_IN_HEADER = pattern(rf"[{EVENTS}();:=] (?: (?<=\() [^{EVENTS}();]*+ \) )?")
# So are such braces in a function.
_NO_EVENT = f"[^{EVENTS}]++"
EVENT_IN_FUNCTION = pattern(
    rf"[{EVENTS}] (?: (?<=\{{) (?: {_NO_EVENT} | \{{ (?: {_NO_EVENT} | \{{ {_NO_EVENT} \}} | \{{\}} )*+ \}} )*+ \}} )?"
)
