"""What Digitpad remembers between runs."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from digitpad.base.errors import DigitpadError, NewerFormatError, file_errors
from digitpad.base.files import home, locked, write_atomically

FORMAT = 1


class DamagedSettingsError(DigitpadError):
    """The settings file cannot be understood."""


@dataclass(frozen=True)
class Settings:
    format: int = FORMAT
    active_model: str = "built-in"
    window: dict[str, str] = field(default_factory=dict)  # the window's own keys, such as its size


@dataclass(frozen=True)
class Versioned:
    """The one key that every format shares, read before the rest is trusted."""

    format: int


def settings_path() -> Path:
    return home() / "settings.json"


def load_settings() -> Settings:
    path = settings_path()
    with file_errors(path):
        if not path.exists():
            return Settings()
        content = path.read_text(encoding="utf-8-sig", errors="replace")
    try:
        version = msgspec.json.decode(content, type=Versioned).format
        if version > FORMAT:
            raise NewerFormatError(path, version)
        return msgspec.json.decode(content, type=Settings)
    except msgspec.DecodeError as error:
        raise DamagedSettingsError(f"{path}: the settings are damaged ({error})") from error


def update_settings(**changes: Any) -> None:
    """Change some fields and keep the rest, which another window may just have written."""
    path = settings_path()
    with locked(home()):
        try:
            settings = load_settings()
        except DamagedSettingsError:
            path.replace(path.with_suffix(".damaged.json"))
            settings = Settings()
        write_atomically(path, msgspec.json.encode(replace(settings, **changes)))
