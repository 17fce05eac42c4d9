"""`upstation size` and `upstation predict`: one answer for each request in a file, in order."""

import io
import json
import sys
from argparse import Namespace

from django.core.management import CommandError

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.compute.predict import Prediction, PredictRequest, predict
from sizing.engine.design.result import Design
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import RequestError, parse
from upstation.api.reading import decode, read_request, split_requests
from upstation.cli.files import files_asked_for, write_files
from upstation.cli.sources import BAD_INPUT, choose_catalog, read_file
from upstation.cli.summary import describe


def _compute(command: str, data: object, catalog: Catalog) -> Design | Prediction:
    if command == "size":
        return size(parse(Requirement, data), catalog)
    return predict(parse(PredictRequest, data), catalog)


def _refuse(error: RequestError, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"errors": error.errors}))
        return
    sys.stdout.flush()
    for fault in error.errors:
        print(": ".join(filter(None, ["error", fault["field"], fault["message"]])), file=sys.stderr)


def _json_line(answer: Design | Prediction) -> str:
    """Some readers also end a line at these three characters, which JSON leaves as they are."""
    line = answer.model_dump_json()
    return line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def answer_file(options: Namespace) -> int:
    """Gives the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        requests = list(split_requests(decode(read_file(options.file))))
    except RequestError as error:
        _refuse(error, as_json=options.json)
        return BAD_INPUT
    paths = files_asked_for(options)
    if paths and len(requests) > 1:
        message = f"--{next(iter(paths))} takes one request, and there are {len(requests)}."
        raise CommandError(message, returncode=BAD_INPUT)
    if len({path.resolve() for path in paths.values()}) < len(paths):
        raise CommandError("Give each file a name of its own.", returncode=BAD_INPUT)
    catalog = choose_catalog(options.catalog)
    status = 0
    for line, text in requests:
        if len(requests) > 1 and not options.json:
            print(f"\n=== Line {line} ===")
        try:
            answer = _compute(options.command, read_request(text, line), catalog)
        except RequestError as error:
            _refuse(error, as_json=options.json)
            status = BAD_INPUT
            continue
        # Files come first, so that they are written even if the reader of the output has left.
        if isinstance(answer, Design):
            write_files(answer, paths)
        print(_json_line(answer) if options.json else describe(answer))
    return status
