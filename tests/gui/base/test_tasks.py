import threading
import time

from digitpad.base.errors import DigitpadError
from digitpad_gui.base.tasks import SerialQueue, Tasks
from driver import wait_until


def test_a_queue_runs_and_reports_in_order_and_goes_on_after_a_failure(qtbot):
    tasks, heard = Tasks(), []
    queue = SerialQueue(tasks)
    tasks.failed.connect(heard.append)

    def fail():
        raise DigitpadError("second")

    for work in lambda: time.sleep(0.05) or "first", fail, lambda: "third":
        queue.put(work).finished.connect(heard.append)
    wait_until(lambda: not tasks.is_busy)
    assert heard == ["first", "second", "third"]


def test_closing_finishes_what_is_queued_and_starts_nothing_more(qtbot):
    tasks, done, go = Tasks(), [], threading.Event()
    queue = SerialQueue(tasks)
    queue.put(go.wait)
    queue.put(lambda: done.append("queued"))
    go.set()
    tasks.close()
    tasks.start(lambda: done.append("late"))
    wait_until(lambda: not tasks.is_busy)
    assert done == ["queued"]
