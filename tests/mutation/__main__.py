"""`make mutate`. The method is in docs/methods.md."""

import shutil
from typing import Annotated

import typer
from typer import Option

from tests.mutation import campaign, mutants


def main(
    size: Annotated[int, Option(min=1, help="How many mutants to draw.")] = 100,
    seed: int = 0,
    resume: Annotated[
        bool, Option("--resume", help="Keep the last run's recordings and results.")
    ] = False,
    retry: Annotated[
        list[str] | None,
        Option(help="Resume, and try again the mutants with this text in their file or line."),
    ] = None,
):
    """Corrupt formulas in a scratch copy, and report which `verify` and the tests catch."""
    if not (resume or retry):
        shutil.rmtree(campaign.STORE, ignore_errors=True)
    everything = mutants.population(campaign.ROOT)
    drawn = mutants.sample(everything, size, seed)
    print(f"{len(drawn)} of {len(everything):,} mutants, with seed {seed}", flush=True)
    print(campaign.summary(campaign.try_all(drawn, retry or ())))


typer.run(main)
