"""What Digitpad remembers between runs."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.files import check_format, exists, home, locked, patiently, write_atomically
from digitpad.base.language import tr

FORMAT = 1


class DamagedSettingsError(DigitpadError):
    """The settings file cannot be understood."""


@dataclass(frozen=True)
class Settings:
    format: int = FORMAT
    active_model: str = "built-in"
    window: dict[str, str] = field(default_factory=dict)  # the window's own keys, such as its size
    tabs: dict[str, dict[str, str]] = field(default_factory=dict)  # what was chosen in each
    language: str = "system"  # the window's; the commands always follow the system


def settings_path() -> Path:
    return home() / "settings.json"


def load_settings() -> Settings:
    path = settings_path()
    if not exists(path):
        return Settings()
    with file_errors(path):
        content = path.read_text(encoding="utf-8-sig", errors="replace")
    try:
        check_format(path, content, FORMAT)
        return msgspec.json.decode(content, type=Settings)
    except msgspec.DecodeError as error:
        raise DamagedSettingsError(
            tr("{path}: the settings are damaged ({cause})", path=path, cause=error)
        ) from error


def update_settings(**changes: Any) -> None:
    """Change some fields and keep the rest, which another window may just have written."""
    path = settings_path()
    with locked(home()):
        try:
            settings = load_settings()
        except DamagedSettingsError:
            patiently(lambda: path.replace(path.with_suffix(".damaged.json")))
            settings = Settings()
        write_atomically(path, msgspec.json.encode(replace(settings, **changes)))
