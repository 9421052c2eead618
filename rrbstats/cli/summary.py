"""`rrbstats summary`."""

from typing import TYPE_CHECKING, Any

import click

from .flags import (
    by_flag,
    format_flag,
    output_flag,
    paths_argument,
    percentiles_flag,
    reading_flags,
    tolerance_flag,
)

if TYPE_CHECKING:
    from rrbstats.model import Results


@click.command("summary")
@paths_argument
@by_flag()
@percentiles_flag("The percentiles to give.")
@reading_flags
@click.option("-c", "--cohorts-by", metavar="LABELS", help="As --by, but every run must have them.")
@click.option("-p", "--permissive-cohorts", is_flag=True, help="Let runs lack a cohort label.")
@click.option("-i", "--input-glob", multiple=True, metavar="GLOB", help="The same as a PATH.")
@tolerance_flag("Warn of runs with more errors.", "-e")
@format_flag("process")
@output_flag()
def command(paths: tuple[str, ...], **flags: Any) -> None:
    """Give percentiles, mean and variance for each group.

    Without --by, each PATH is a group. -c, -p, -i, -e and --format process stand in for the
    process.rb scripts of Rails Ruby Bench and Rails Simpler Bench.

    \b
    Examples:
      rrbstats summary results/ --by ruby
      rrbstats summary before/ after/ --metric latency --percentiles 50,99,99.9
      rrbstats summary -i 'rsb_*.json' -c 'rvm current,url' --format process
    """
    from rrbstats.analysis import summarize
    from rrbstats.analysis.options import Options
    from rrbstats.model.labels import label_names

    from .inputs import Inputs
    from .printing import show

    cohorts = label_names(flags["cohorts_by"])
    by = (*flags["by"], *cohorts)
    inputs = Inputs((*paths, *flags["input_glob"]), flags, as_one=bool(by))
    runs = _with_cohorts(inputs.runs, cohorts, permissive=flags["permissive_cohorts"])
    summary = summarize(
        runs if by else inputs.sets,
        by=by,
        metric=flags["metric"],
        percentiles=flags["percentiles"],
        error_tolerance=Options.of({"error_tolerance": flags["error_tolerance"]}).error_tolerance,
    )
    show(summary, flags["format"], flags["output"], inputs.files)


def _with_cohorts(runs: "Results", cohorts: tuple[str, ...], *, permissive: bool) -> "Results":
    """As in process.rb, a cohort label that a run lacks is an error unless permitted."""
    from rrbstats.model import UsageError

    if permissive:
        known = {label.casefold() for label in runs.labels()}
        return runs.with_labels({name: "" for name in cohorts if name.casefold() not in known})
    for label in map(runs.resolve_label, cohorts):
        for run in runs:
            if label not in run.labels and not run.label(label):
                raise UsageError(f"{run.name} has no {label}; pass -p to take it as empty")
    return runs
