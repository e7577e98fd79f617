import gc

import pytest

from srl_plugins.garbage import collector_paused


def test_the_collector_runs_again_after_an_error():
    with pytest.raises(KeyError), collector_paused():
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()


def test_a_stopped_collector_stays_stopped():
    with collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
