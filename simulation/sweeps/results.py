"""The numbers of a sweep's runs, in arrays that are allocated once and filled part by part."""

from dataclasses import dataclass

import numpy as np

from simulation.sweeps.combinations import Experiment, Grid, Measurements, quantities


@dataclass(frozen=True)
class Part:
    """Consecutive runs of one experiment: what a worker computes, and what a file stores."""

    experiment: Experiment
    runs: range

    @property
    def examples(self) -> int:
        return len(self.runs) * self.experiment.conditions.examples


type Finished = tuple[Part, Measurements]


class Results:
    """`measured` holds arrays [experiment, run, checkpoint], NaN where `finished` is False."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.finished = np.zeros((len(grid), grid.runs), bool)
        shape = (*self.finished.shape, len(grid.conditions.checkpoints))
        self.measured = {name: np.full(shape, np.nan) for name in quantities(*grid.students)}
        self._index = {experiment.place: index for index, experiment in enumerate(grid)}

    def add(self, part: Part, measured: Measurements) -> None:
        """Take in those runs of `part` that the grid asks for."""
        index = self._index.get(part.experiment.place)
        runs = range(part.runs.start, min(part.runs.stop, self.grid.runs))
        if index is not None and runs:
            self.finished[index, runs.start : runs.stop] = True
            for name, values in measured.items():
                self.measured[name][index, runs.start : runs.stop] = values[: len(runs)]

    def forget(self, experiment: Experiment) -> None:
        index = self._index[experiment.place]
        self.finished[index] = False
        for values in self.measured.values():
            values[index] = np.nan

    def gaps(self, experiment: Experiment) -> list[range]:
        """The stretches of runs that are not finished."""
        finished = self.finished[self._index[experiment.place]]
        edges = np.flatnonzero(np.diff(finished, prepend=True, append=True))
        return [range(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]

    def of(self, experiment: Experiment) -> Measurements:
        """The finished runs; empty if there are none."""
        index = self._index[experiment.place]
        finished = self.finished[index]
        if not (count := finished.sum()):
            return {}
        rows = slice(count) if finished[:count].all() else finished  # a slice copies nothing
        return {name: self.measured[name][index, rows] for name in quantities(experiment.student)}
