"""The names of the devices, which can be checked without loading torch."""

from digitpad.base.errors import SettingError

GPUS = ("cuda", "mps")
DEVICES = ("auto", "cpu", *GPUS)


def check_device(name: str) -> None:
    if name not in DEVICES:
        raise SettingError(f"the device must be one of {', '.join(DEVICES)}, not {name!r}")
