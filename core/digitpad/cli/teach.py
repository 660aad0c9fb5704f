from digitpad.cli.common import Commands


def add_command(commands: Commands) -> None:
    pass
