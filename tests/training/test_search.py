from landwatch_training.search import Evolution, Search, evolve, sample

SPACE = {name: [float(value) for value in range(20)] for name in "abcd"}
FIRST = 0.0, 0.0, 0.0, 0.0


def hill(values):
    return -sum((value - top) ** 2 for value, top in zip(values, (3, 17, 8, 11), strict=True))


def test_the_genetic_algorithm_stops_early_and_beats_as_many_random_tries():
    genetic, random = Search(hill), Search(hill)
    generations = evolve(genetic, SPACE, FIRST, Evolution(), lambda _: None)
    sample(random, SPACE, FIRST, len(genetic.tried), 0, lambda _: None)

    assert Evolution().patience <= generations < Evolution().generations
    assert len(random.tried) == len(genetic.tried)
    assert hill(random.best) < hill(genetic.best) >= -1
