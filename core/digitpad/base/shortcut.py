"""A Windows shortcut (.lnk). Only the shell's COM objects write one; ctypes calls them."""

# Elsewhere ctypes lacks these parts.
# mypy: disable-error-code="attr-defined"

import ctypes
from ctypes import byref, c_void_p, c_wchar_p
from pathlib import Path
from uuid import UUID

SHELL_LINK = UUID("00021401-0000-0000-c000-000000000046")
I_SHELL_LINK = UUID("000214f9-0000-0000-c000-000000000046")
I_PERSIST_FILE = UUID("0000010b-0000-0000-c000-000000000046")
I_PROPERTY_STORE = UUID("886d8eeb-8cf2-4446-8d02-cdba1dbdcf99")
APP_ID_KEY = UUID("9f4c2855-9f79-4b39-a8d0-e1d42de1d5f3").bytes_le + (5).to_bytes(4, "little")
IN_PROCESS, WIDE_TEXT = 1, 31
# Each method's place in its interface's table.
QUERY_INTERFACE, RELEASE = 0, 2
SET_DESCRIPTION, SET_FOLDER, SET_ARGUMENTS, SET_ICON, SET_PATH = 7, 9, 11, 17, 20
SET_VALUE, COMMIT = 6, 7
SAVE = 6


class _TextProperty(ctypes.Structure):
    """A PROPVARIANT that holds text."""

    _fields_ = (("kind", ctypes.c_uint64), ("text", c_wchar_p), ("unused", c_void_p))


def write_shortcut(
    path: Path, program: Path, arguments: str, icon: Path, description: str, app_id: str
) -> None:
    """Raises OSError. `app_id` lets a pinned window start through this shortcut."""
    com, link, properties, file = ctypes.oledll.ole32, c_void_p(), c_void_p(), c_void_p()
    com.CoInitialize(None)
    try:
        com.CoCreateInstance(
            SHELL_LINK.bytes_le, None, IN_PROCESS, I_SHELL_LINK.bytes_le, byref(link)
        )
        _call(link, SET_PATH, str(program))
        _call(link, SET_ARGUMENTS, arguments)
        _call(link, SET_FOLDER, str(Path.home()))
        _call(link, SET_DESCRIPTION, description)
        _call(link, SET_ICON, str(icon), 0)
        _call(link, QUERY_INTERFACE, I_PROPERTY_STORE.bytes_le, byref(properties))
        _call(properties, SET_VALUE, APP_ID_KEY, byref(_TextProperty(WIDE_TEXT, app_id)))
        _call(properties, COMMIT)
        _call(link, QUERY_INTERFACE, I_PERSIST_FILE.bytes_le, byref(file))
        _call(file, SAVE, str(path), 1)
    finally:
        for interface in filter(None, (file, properties, link)):
            _call(interface, RELEASE)
        ctypes.windll.ole32.CoUninitialize()


def _call(interface: c_void_p, method: int, *arguments: object) -> None:
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(c_void_p)))[0]
    # A pointer's type does for texts and for the small numbers too: each travels in one register.
    signature = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[c_void_p] * (1 + len(arguments)))
    signature(table[method])(interface, *arguments)
