"""Deals faults from a seeded deck while sites are processed, and compares with calm runs."""

import random
import time
from collections import Counter
from contextlib import closing

from landwatch.synthetic import draw_site
from tests.faults.faults import Faults
from tests.faults.load import Load, fly
from tests.faults.receiver import Receiver
from tests.faults.verdict import check_alerts, deliveries, outcome
from tests.ops.waiting import until


def run_suite(stack, folder, count, seed, longest_pause_s=2):
    """Raises if anything was lost or doubled. With no `count`, each fault is dealt once."""
    scene = draw_site(folder / "scene", size_m=(450, 200), resolution_m=0.3)
    calm = {}
    for number, way in enumerate(("in turn", "late first")):
        fly(stack, site := f"calm-{seed}-{number}", scene, way)
        calm.update([outcome(stack, site)])
    until(stack.is_idle, "the calm runs to end")
    with closing(Receiver()) as receiver:
        subscription = stack.client.subscribe(receiver.url).id
        faults, load = (
            Faults(stack, receiver, random.Random(seed), 6 * longest_pause_s),
            Load(stack, scene, seed),
        )
        try:
            dealt = _deal(faults, load, count, random.Random(seed), longest_pause_s)
        finally:
            faults.heal()
            load.finish()
        until(stack.is_idle, "the queues to empty", 300)
        until(lambda: "pending" not in deliveries(stack, subscription).values(), "the alerts", 300)
        for site in load.sites:
            first, findings = outcome(stack, site)
            assert findings == calm[first], f"{site} ({load.sites[site]}) differs from a calm run"
        alerts = check_alerts(stack, load.sites, receiver.posts, subscription)
        stack.client.call("DELETE", f"/subscriptions/{subscription}")
    assert stack.client.call("GET", "/dead-letters") == []
    return (
        f"{dealt.total()} faults of {len(dealt)} kinds, {faults.hits_with_work} of them on a "
        f"service with work. {len(load.sites)} sites each have the calm run's {len(calm[0])} "
        f"findings. {alerts} alerts arrived, with {len(receiver.posts) - alerts} repeats."
    )


def _deal(faults, load, count, chance, longest_pause_s):
    deck, hand, dealt = faults.deck(), [], Counter()
    while dealt.total() < (count or len(deck)) and not load.has_failed:
        hand = hand or chance.sample(sorted(deck), len(deck))
        time.sleep(chance.uniform(0, longest_pause_s))
        if deck[name := hand.pop()]():
            dealt[name] += 1
            print(time.strftime("%X"), dealt.total(), name, flush=True)
        else:
            hand.insert(0, name)
    return dealt
