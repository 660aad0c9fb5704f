"""`digitpad forget`."""

import sys
from argparse import Namespace

from digitpad.base.language import tr, trn
from digitpad.cli.common import DONE, FAILED, Commands, complain, printable
from digitpad.store.personal import forget, holders, unchecked


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "forget",
        help=tr("erase your handwriting"),
        description=tr(
            "Erase your saved samples, those of your own classes too, and the models that teaching "
            "made of them, and list the other models that learned from samples. On a terminal it "
            "asks first."
        ),
    )
    parser.add_argument("--delete-models", action="store_true", help=tr("delete those others too"))
    parser.add_argument(
        "--delete-unchecked",
        action="store_true",
        help=tr("delete the models that cannot be checked, such as damaged ones"),
    )
    parser.add_argument(
        "--delete-piles",
        action="store_true",
        help=tr("delete your piles of pages, with their pictures and all that you typed"),
    )
    parser.add_argument("--yes", action="store_true", help=tr("do not ask"))
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    from digitpad.store.piles import Piles  # it would slow the start of every other command

    library, store, piles = options.library, options.store, Piles()
    pile_count, delete_piles = len(piles.ids()), options.delete_piles
    others = [entry for entry in holders(library, store) if not entry.is_personal]
    unknown = unchecked(library)
    if others:
        print(tr("These models learned from samples, and teaching does not replace them:"))
        for entry in others:
            print(printable(f"  {entry.id:<9}{entry.name}"))
    if unknown:
        print(tr("These models could not be checked:"))
        for entry in unknown:
            print(printable(f"  {entry.id:<9}{entry.name}: {entry.problem}"))
    delete_others, delete_unknown = options.delete_models, options.delete_unchecked
    if sys.stdin.isatty() and not options.yes:
        if not _agrees(tr("Erase all your samples? This cannot be undone.")):
            complain(tr("nothing was erased"))
            return FAILED
        if others and not delete_others:
            delete_others = _agrees(tr("Delete the models that learned from them too?"))
        if unknown and not delete_unknown:
            delete_unknown = _agrees(tr("Delete the models that could not be checked?"))
        if pile_count and not delete_piles:
            delete_piles = _agrees(tr("Delete your piles of pages too, with all that you typed?"))
    unwanted = (others if delete_others else []) + (unknown if delete_unknown else [])
    forgotten = forget(library, store, [entry.id for entry in unwanted])
    print(printable(forgotten.message))
    if forgotten.kept:
        print(
            tr("`digitpad forget --delete-models` deletes what learned from it."), file=sys.stderr
        )
    if forgotten.unchecked:
        print(
            tr("`digitpad forget --delete-unchecked` deletes what was not checked."),
            file=sys.stderr,
        )
    if delete_piles:
        causes = piles.delete_all()
        print(trn("Deleted {count} pile.", "Deleted {count:,} piles.", pile_count - len(causes)))
        for cause in causes:
            complain(cause)
        return FAILED if causes else DONE
    if pile_count:
        print(
            trn(
                "{count} pile of pages is kept, with its pictures and values.",
                "{count:,} piles of pages are kept, with their pictures and values.",
                pile_count,
            )
        )
        print(tr("`digitpad forget --delete-piles` deletes the piles."), file=sys.stderr)
    return DONE


def _agrees(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
