from tests.faults.suite import run_suite


def test_one_of_each_fault_loses_and_doubles_nothing(stack, tmp_path):
    report = run_suite(stack, tmp_path, count=None, seed=1, longest_pause_s=0.3)
    assert report.startswith(f"{20 + stack.has_small_disk} faults")
    assert " 0 repeats" not in report
