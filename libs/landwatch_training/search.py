"""Two ways to search thresholds for the best value of an objective."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pygad

Values = tuple[float, ...]
Space = Mapping[str, Sequence[float]]


@dataclass
class Search:
    """Remembers what it has tried, so the budget counts each set of values once."""

    objective: Callable[[Values], float]
    tried: dict[Values, float] = field(default_factory=dict)

    def score(self, values: Sequence[float]) -> float:
        key = tuple(map(float, values))
        if key not in self.tried:
            self.tried[key] = self.objective(key)
        return self.tried[key]

    @property
    def best(self) -> Values:
        return max(self.tried, key=self.tried.__getitem__)


@dataclass(frozen=True)
class Evolution:
    population: int = 50
    mutation: float = 0.05
    """The chance that a gene of a child is drawn anew."""
    generations: int = 200
    patience: int = 20
    """It stops after so many generations with no gain."""
    seed: int = 0


def evolve(
    search: Search,
    space: Space,
    first: Values,
    evolution: Evolution,
    report: Callable[[float], None],
) -> int:
    """A genetic algorithm whose population includes `first`. Gives the generations that it ran."""
    random = np.random.default_rng(evolution.seed)
    algorithm = pygad.GA(
        initial_population=[
            first,
            *(_draw(space, random) for _ in range(evolution.population - 1)),
        ],
        gene_space=[list(values) for values in space.values()],
        fitness_func=lambda _, values, index: search.score(values),
        num_generations=evolution.generations,
        num_parents_mating=max(2, evolution.population // 2),
        parent_selection_type="tournament",
        crossover_type="uniform",
        mutation_probability=evolution.mutation,
        keep_elitism=2,
        stop_criteria=f"saturate_{evolution.patience}",
        on_generation=lambda ga: report(ga.generations_completed / evolution.generations),
        random_seed=evolution.seed,
        suppress_warnings=True,
    )
    algorithm.run()
    report(1)
    return int(algorithm.generations_completed)


def sample(
    search: Search,
    space: Space,
    first: Values,
    budget: int,
    seed: int,
    report: Callable[[float], None],
) -> None:
    """Random search, until `budget` different sets of values have been tried."""
    random = np.random.default_rng(seed + 1)
    search.score(first)
    while len(search.tried) < budget:
        search.score(_draw(space, random))
        report(len(search.tried) / budget)


def _draw(space: Space, random: np.random.Generator) -> Values:
    return tuple(float(random.choice(values)) for values in space.values())
