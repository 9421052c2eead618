"""Tool output as people save it: from terminals, CI logs, container logs and Markdown notes."""

import re
from collections.abc import Iterator

from .source import Source

_TERMINAL_CODES = re.compile(
    r"""
      \x1b\] [^\x07\x1b]{0,2000} (?:\x07|\x1b\\)                    # titles and links
    | (?:\x1b|\^\[|\u241b|\ufffd|\\x1b|\\033|\\e|\\u001b) \[ [0-9;:?]{0,40} [A-Za-z]
    | \x1b [()] [0-9A-Z]
    | \[ \d\d? (?:;\d{1,3}){0,9} m (?![\]a-z])                      # a colour that lost its ESC
    """,
    re.VERBOSE,
)
_ODD_CHARACTERS = str.maketrans(
    dict.fromkeys([0xA0, 0x202F, 0x205F, 0x3000, *range(0x2000, 0x200B)], " ")
    | dict.fromkeys([0x200B, 0x200C, 0x200D, 0x200E, 0x200F, 0x2060, 0xFEFF], "")
)

_CLOCK = r"\d\d:\d\d:\d\d (?:[.,]\d{1,9})? (?:Z|\ ?[+-]\d\d:?\d\d|\ UTC)?"
_MOMENT = rf"(?:\d{{4}}[-/]\d\d[-/]\d\d[T\ ])? {_CLOCK}"
_LEVEL = r"(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|info|stdout|stderr)"
_PREFIXES = re.compile(
    rf"""
    (?:
        \ {{0,8}} > \ ?                                             # Markdown and mail quotes
      | \ {{0,8}} (?:
            (?:[^\t]{{1,200}}\t[^\t]{{1,200}}\t)? {_MOMENT}         # gh run view: job, step, time
            (?:\ \d\d[OE]\+?|\ std(?:out|err)\ [FP])? :?            # GitLab and containerd streams
          | \[ {_MOMENT} \] (?:\ ?[iWE\ ]?:)?                       # Jenkins, TeamCity
          | [A-Z][a-z]{{2}}\ [\ \d]\d\ {_CLOCK}\ \S+\ [^\s:]+:      # syslog
          | [A-Za-z][\w.-]{{0,200}} \ * \|                          # docker compose, foreman
          | \#\d{{1,4}} \ \d+\.\d+                                  # docker build
          | \[pod/[^\]\s]{{1,300}}\]                                # kubectl logs --prefix
          | \[{_LEVEL}\] | {_LEVEL}:
        ) (?:[\ \t]|$)
    ){{1,12}}
    """,
    re.VERBOSE,
)


def clean_line(line: str) -> str:
    """Give a line as its tool printed it, without trailing blanks. Indentation is kept.

    >>> clean_line("app-1  | 2024-03-01T10:00:00.2Z \\x1b[32m  50%  1.2ms\\x1b[0m")
    '  50%  1.2ms'
    """
    if "[" in line or "\x1b" in line:
        line = _TERMINAL_CODES.sub("", line)
    if not line.isascii():
        line = line.translate(_ODD_CHARACTERS)
    line = line.rstrip()
    prefix = _PREFIXES.match(line)
    return line[prefix.end() :] if prefix else line


def clean_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Stream every line, blank ones too, as its number (from 1) and its `clean_line`."""
    return enumerate(map(clean_line, source.lines()), 1)
