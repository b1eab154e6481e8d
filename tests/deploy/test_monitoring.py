import re

from landwatch_platform import metrics
from tests.deploy.prometheus import RULES, dashboard_queries


def test_the_dashboard_and_the_rules_use_every_metric_and_no_other():
    def stems(text):
        return {re.sub("_(total|bucket|count)$", "", n) for n in re.findall(r"landwatch_\w+", text)}

    offered = " ".join(family.name for family in metrics.REGISTRY.collect())
    assert stems(" ".join([RULES.read_text(), *dashboard_queries()])) == stems(offered)
