"""What only a restart puts right, against the stack's own NATS."""

import asyncio
import time

import nats

from landwatch_contracts.messages import LayerUpdated
from landwatch_contracts.routes import Route, Service
from landwatch_platform import link as links
from landwatch_platform.gate import Gate


def test_a_process_that_is_deaf_stuck_or_cut_off_is_not_live(stack, site, farmland, monkeypatch):
    monkeypatch.setattr(links, "DEAF_S", 0)
    monkeypatch.setattr(links, "ANSWER_S", 1)
    route = Route(LayerUpdated, Service.LEDGER_AUDIT)

    async def examine():
        link = links.Link(client := await nats.connect(stack.home.settings()["nats_url"]), [route])

        async def look_twice():
            return [await asyncio.to_thread(link.fatal_fault) for _ in range(2)][-1]

        while not (await asyncio.to_thread(link.consumers, [route]))[0].num_pending:
            await asyncio.sleep(0.05)
        with link.holding(route):
            assert await look_twice() is None
        assert "takes none" in await look_twice()
        asked = asyncio.get_running_loop().run_in_executor(None, link.fatal_fault)
        time.sleep(4.5)
        assert "stuck" in await asked
        await client.close()
        assert "closed for good" in await look_twice()

    with stack.without("ledger-audit"):
        stack.client.layer(site, "zones", farmland.zones)
        asyncio.run(examine())


def test_a_last_try_waits_for_the_others_and_keeps_them_out():
    gate, events = Gate(), []

    async def work(name, way):
        async with way():
            events.append(f"{name} in")
            await asyncio.sleep(0)
            events.append(f"{name} out")

    async def four():
        ways = {"a": gate.together, "b": gate.together, "last": gate.alone, "c": gate.together}
        await asyncio.gather(*map(work, ways, ways.values()))

    asyncio.run(four())
    assert events == ["a in", "b in", "a out", "b out", "last in", "last out", "c in", "c out"]
