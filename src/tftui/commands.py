"""What each command does. Each takes its options and gives its exit code."""

import shutil
import sys
from argparse import Namespace
from contextlib import closing

from tftui.ingest import Ingest
from tftui.output import Progress
from tftui.source.stream import Source


def _read(source: Source) -> Ingest:
    with Progress() as progress:
        return Ingest(source).read_all(
            lambda: progress.show(source.name, source.fraction_read, source.length)
        )


def explore(options: Namespace) -> int:
    if not sys.stdout.isatty():
        return report(Namespace(log=options.log, json=False, markdown=False, exit_code=False))
    from tftui.tui.launch import run_explorer

    return run_explorer(Source.open(options.log, wait=options.follow), follow=options.follow)


def report(options: Namespace) -> int:
    from tftui.report.subject import Subject

    with closing(Source.open(options.log, keep=options.markdown)) as source:
        subject = Subject.of(_read(source))
        if options.json:
            from tftui.report import as_json

            print(as_json.render(subject))
        elif options.markdown:
            from tftui.report import as_markdown

            print(as_markdown.render(subject))
        else:
            from tftui.report import as_text

            print(as_text.render(subject, max(40, shutil.get_terminal_size((100, 24)).columns)))
    return int(options.exit_code and subject.main.outcome != "succeeded")


def why(options: Namespace) -> int:
    from tftui.report import graph_formats

    with closing(Source.open(options.log, keep=False)) as source:
        graph = graph_formats.choose_graph(_read(source).log.runs, options.run, options.graph)
    found, text = graph_formats.why(graph, options.first, options.second)
    print(text)
    return int(not found)


def graph(options: Namespace) -> int:
    from tftui.report import graph_formats

    with closing(Source.open(options.log, keep=False)) as source:
        chosen = graph_formats.choose_graph(_read(source).log.runs, options.run, options.graph)
    print(graph_formats.FORMATS[options.format](graph_formats.drawing(chosen, options.step)))
    return 0
