import os
import signal

from tests.servers import until


def test_what_is_killed_comes_back_and_loses_nothing(stack, site, receiver, three_flights):
    march, may, july = three_flights.images
    stack.upload(site, march)
    before, ports = stack.processes, stack.home.ports

    for image, names in (may, ["preprocess", "minio", "nats"]), (july, ["postgres", "portal"]):
        (upload,) = stack.client.upload(site, [image])
        until(lambda: any(survey.state.is_moving for survey in stack.client.surveys(site)))
        for name in names:
            os.kill(before[name][0], signal.SIGKILL)
        stack.client.wait(upload)
        after = stack.processes
        assert all(after[name] and after[name] != before[name] for name in names)

    assert stack.home.load(stack.folder).ports == ports
    assert [len(receiver.alert(number)) for number in (1, 2)] == [1, 1]
    assert {alert[0]["id"] for alert in receiver.alerts} == stack.findings(site).keys()
    letters = stack.client.call("GET", "/dead-letters")
    assert [letter for letter in letters if letter["site"] == site] == []
