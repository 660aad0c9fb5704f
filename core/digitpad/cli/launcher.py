"""`digitpad launcher`."""

from argparse import Namespace

from digitpad.base.language import tr
from digitpad.cli.common import DONE, Commands, printable


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "launcher",
        help=tr("put the window in the system's menu"),
        description=tr("Add Digitpad to your Start menu, Applications folder or desktop's menu."),
    )
    parser.add_argument("--remove", action="store_true", help=tr("take it out again"))
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    from digitpad.base.launcher import add_launcher, remove_launcher

    if not options.remove:
        said = tr("Digitpad is now in your system's menu: {path}", path=add_launcher())
    elif path := remove_launcher():
        said = tr("Removed {path}", path=path)
    else:
        said = tr("Digitpad is not in your system's menu.")
    print(printable(said))
    return DONE
