"""What users do meanwhile: site after site of the same two surveys."""

import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from landwatch.client import Client
from landwatch_contracts.errors import InputError, LandwatchError

WAYS = ("in turn", "each twice", "both at once", "late first", "to the bucket")
SITES_AT_ONCE = 2
PATIENCE_S = 600


def fly(stack, site, scene, way):
    """Returns when the site's findings are stored."""
    with Client(stack.home.portal_url, stack.home.token) as client, ThreadPoolExecutor() as threads:
        for kind in ("zones", "register"):
            patiently(client.layer, site, kind, getattr(scene, kind))

        def upload(path):
            if way == "to the bucket":
                return patiently(stack.backends.store.put_file, f"uploads/{site}/{path.name}", path)
            return patiently(client.upload, site, [path])

        images = scene.images[::-1] if way == "late first" else scene.images
        at_once = threads.map if way in ("each twice", "both at once") else map
        list(at_once(upload, images * 2 if way == "each twice" else images))
        deadline = time.monotonic() + PATIENCE_S
        while (states := [s.state for s in patiently(client.surveys, site)]) != ["done"] * 2:
            assert "failed" not in states, (site, patiently(client.surveys, site))
            assert time.monotonic() < deadline, f"{site} stays at {states}"
            time.sleep(0.25)


def patiently(call, *arguments):
    """As a person would, who is told that the portal does not answer."""
    deadline = time.monotonic() + PATIENCE_S
    while True:
        try:
            return call(*arguments)
        except LandwatchError as error:
            is_unknown_site = isinstance(error, InputError) and call.__name__ == "surveys"
            said = str(error)
            if not (is_unknown_site or "answer" in said or "not serving" in said):
                raise
            assert time.monotonic() < deadline, said
            time.sleep(0.25)


class Load:
    def __init__(self, stack, scene, seed):
        self.sites, self._ending = {}, threading.Event()
        ways = itertools.cycle(random.Random(seed).sample(WAYS, len(WAYS)))
        numbers = itertools.count()

        def keep_flying():
            while not self._ending.is_set() or len(self.sites) < len(WAYS):
                site = f"shaken-{seed}-{next(numbers)}"
                self.sites[site] = next(ways)
                fly(stack, site, scene, self.sites[site])

        threads = ThreadPoolExecutor(SITES_AT_ONCE)
        self._fliers = [threads.submit(keep_flying) for _ in range(SITES_AT_ONCE)]

    @property
    def has_failed(self):
        return any(flier.done() for flier in self._fliers)

    def finish(self):
        self._ending.set()
        for flier in self._fliers:
            flier.result()
