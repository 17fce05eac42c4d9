"""The `upstation` command. What it doesn't know goes to Django, so `upstation check` works too."""

import argparse
import os
import sys
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line
from django.db import Error as DatabaseError

from sizing.readers.traffic.clock import UNIT_NAMES
from upstation import __version__

OWN_COMMANDS = {"size", "predict", "traffic", "serve"}
DJANGO_COMMANDS = {
    "catalog": "import or export the catalog",
    "backup": "write everything to one file",
    "restore": "load a backup",
    "help": "list Django's commands, which also work",
}
# These may be the first thing that is run, before `serve` has made a database.
NEED_DATABASE = {"catalog", "changepassword", "createsuperuser", "expire_drafts"}


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError("must be a number from 1 to 65535")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="upstation", description="Size and quote GPU infrastructure.")
    parser.add_argument("--version", action="version", version=f"upstation {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    size = commands.add_parser("size", help="turn a requirement into a priced design")
    predict = commands.add_parser("predict", help="say what given hardware would do with a model")
    for command in size, predict:
        command.add_argument("file", metavar="FILE", help="a JSON object or JSON Lines; - for standard input")
        command.add_argument("--json", action="store_true", help="print one line of JSON for each request")
        command.add_argument("--catalog", type=Path, metavar="FILE", help="use a saved catalog.json")
    size.add_argument("--pdf", type=Path, metavar="OUT", help="also write the estimate as a PDF")
    size.add_argument("--cables", type=Path, metavar="OUT.csv", help="also write the cable schedule")
    size.add_argument("--power", type=Path, metavar="OUT.csv", help="also write the power schedule")
    size.add_argument("--netbox", type=Path, metavar="OUT.zip", help="also write files for NetBox's import")

    traffic = commands.add_parser("traffic", help="turn a request log into the load fields of a workload")
    traffic.add_argument("file", metavar="LOG", help="CSV or JSON Lines, up to 100 MB; - for standard input")
    traffic.add_argument("--time-unit", choices=UNIT_NAMES, help="what times that are bare numbers count")
    traffic.add_argument("--json", action="store_true", help="print the fields alone, without the notes")

    serve = commands.add_parser("serve", help="prepare the data folder and database, then serve the site")
    serve.add_argument("--port", type=_port, default=8000, metavar="N", help="default: %(default)s")
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on; default: %(default)s")

    for name, summary in DJANGO_COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _run_django(arguments: list[str]) -> None:
    import django

    # Django would hide a bad setting behind "Unknown command".
    django.setup()
    if arguments[0] in NEED_DATABASE and not {"-h", "--help"} & set(arguments):
        from upstation.cli.prepare import prepare_database

        prepare_database()
    execute_from_command_line(["upstation", *arguments])


def _run(arguments: list[str]) -> int:
    if arguments and arguments[0] not in OWN_COMMANDS and not arguments[0].startswith("-"):
        _run_django(arguments)
        return 0
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.command == "serve":
        import django

        django.setup()
        from upstation.cli.serve import serve

        serve(options.host, options.port)
    elif options.command == "traffic":
        from upstation.cli.traffic import print_load

        print_load(options)
    elif options.command:
        from upstation.cli.answer import answer_file

        return answer_file(options)
    else:
        parser.print_help()
    return 0


def _explained(error: Exception) -> str:
    from upstation.core.failures import failure_behind

    failure = failure_behind(error)
    return f"{failure.cause}: {failure.remedy}. ({error})" if failure else str(error)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "upstation.settings")
    try:
        status = _run(sys.argv[1:])
        sys.stdout.flush()
    except (CommandError, ImproperlyConfigured) as error:
        print(f"upstation: {error}", file=sys.stderr)
        status = getattr(error, "returncode", 1)
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    except (DatabaseError, OSError) as error:
        print(f"upstation: {_explained(error)}", file=sys.stderr)
        status = 1
    except KeyboardInterrupt:
        status = 130
    sys.exit(status)
