"""What a file's first bytes say: its compression, its encoding, or that it is no text."""

import bz2
import codecs
import gzip
import lzma
import re
from types import ModuleType

from rrbstats.model import NotAResultError

_COMPRESSIONS = {rb"\x1f\x8b": gzip, rb"BZh[1-9]": bz2, rb"\xfd7zXZ\x00": lzma}
_FOREIGN = {
    rb"PK\x03\x04.*(xl/|opendocument\.spreadsheet)|\xd0\xcf\x11\xe0": (
        "a spreadsheet (.xlsx, .xls or .ods); save the sheet as CSV"
    ),
    rb"PK(\x03\x04|\x05\x06)": "a zip archive; unpack it and give the folder",
    rb".{257}ustar[\0 ]": "a tar archive; unpack it and give the folder",
    rb"\x28\xb5\x2f\xfd": "compressed with zstd; decompress it, or use gzip, bzip2 or xz",
    rb"\x1f\x8b": "compressed twice; decompress it once",
    rb"PAR1[\0-\x1f]": "a Parquet file; save it as CSV, or load it as a DataFrame",
}
# UTF-32's mark begins like UTF-16's, so it comes first.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}
_CONTROL_CODES = re.compile(r"[\0-\x06\x0e-\x19\ufffd]")

UTF8 = "utf-8-sig"
_AS_WINDOWS_1252 = "rrbstats-windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    # Byte by byte, since the first accent may come a long way into a file.
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_AS_WINDOWS_1252, _as_windows_1252)


def compression_of(start: bytes) -> ModuleType | None:
    """Give the standard library's module that opens a file with this start, if it needs one."""
    return next((each for magic, each in _COMPRESSIONS.items() if re.match(magic, start)), None)


def error_handler(encoding: str) -> str:
    """Name the codec error handler: bytes that are not UTF-8 are taken as Windows-1252."""
    return _AS_WINDOWS_1252 if encoding == UTF8 else "replace"


def encoding_of(start: bytes) -> str:
    """Name the encoding of a text with this start, or raise `NotAResultError` if it is none."""
    for magic, what in _FOREIGN.items():
        if re.match(magic, start, re.DOTALL):
            raise NotAResultError(f"is {what}")
    marked = (name for marks, name in _MARKS.items() if start.startswith(marks))
    encoding = next(marked, None) or _unmarked(start[:256])
    # A crash can leave zeros after good text. That is a damaged result, not a stray file.
    text = start.decode(encoding, error_handler(encoding))
    text = text.rstrip("\0") or text
    if len(_CONTROL_CODES.findall(text)) > 1 + len(text) // 100:
        raise NotAResultError("is binary, not text; give the tool's text, CSV or JSON output")
    return encoding


def _unmarked(start: bytes) -> str:
    """Results are mostly ASCII, so the wide encodings show in where the zeros fall."""
    lanes = [start[offset::4] for offset in range(4)]
    zeros = "".join("0" if 5 * lane.count(0) > 3 * len(lane) else "x" for lane in lanes)
    names = {"x0x0": "utf-16-le", "0x0x": "utf-16-be", "x000": "utf-32-le", "000x": "utf-32-be"}
    return names.get(zeros, UTF8)
