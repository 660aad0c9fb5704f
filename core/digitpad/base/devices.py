"""The names of the devices, which can be checked without loading torch."""

from digitpad.base.errors import SettingError
from digitpad.base.language import joined_names, tr

GPUS = ("cuda", "mps")
DEVICES = ("auto", "cpu", *GPUS)


def check_device(name: str) -> None:
    if name not in DEVICES:
        raise SettingError(
            tr(
                "the device must be one of {choices}, not {name!r}",
                choices=joined_names(DEVICES),
                name=name,
            )
        )
