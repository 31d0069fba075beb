"""`playground lessons`: list the lessons, or check them."""

from argparse import ArgumentParser, Namespace

from threadpoolctl import threadpool_limits

from playground.lessons.library import find, shipped
from playground.lessons.playing import faults


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="LESSON", help="names or files (default: all shipped)")
    parser.add_argument("--check", action="store_true", help="prove each step's claim and challenge")


def run(options: Namespace) -> int:
    lessons = {name: find(name) for name in options.names} or shipped()
    if not options.check:
        print(*lessons, sep="\n")
        return 0
    failed = False
    for name, lesson in lessons.items():
        with threadpool_limits(1):
            found = list(faults(lesson))
        print(f"{'FAILED' if found else 'ok'} {name}", *found, sep="\n  ", flush=True)
        failed |= bool(found)
    return int(failed)
