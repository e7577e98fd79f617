"""What can be checked here of machines that are not here."""

import subprocess
import sys

from benchmarks import gpu_rates
from tests.data import FIXTURES, ROOT
from tests.stand_in import stand_in

WITHOUT_POSIX = """if True:
    import os, signal, sys
    # Libraries choose by sys.platform, which cannot be faked, so they are imported first.
    import filelock, joblib, psutil, spacy, torch._dynamo, tqdm, xopen

    sys.modules.update(dict.fromkeys(["fcntl", "grp", "pwd", "resource", "termios"]))
    for name in "fork", "register_at_fork", "sched_getaffinity", "wait4", "killpg", "setsid":
        vars(os).pop(name, None)
    del signal.SIGKILL, signal.SIGHUP

    import benchmarks.__main__, claims.__main__, srl_plugins
    from allennlp.commands import main
    from srl_plugins.experiments.run import _wait_for_orphans

    _wait_for_orphans(sys.stdout)
    main()
    print(srl_plugins.load()("Owls hunt mice.").frames[0].description)
"""


def test_training_and_labelling_need_nothing_that_windows_lacks(tmp_path):
    config = FIXTURES / "configs/transformer.jsonnet"
    arguments = "train", config, "-s", tmp_path / "run", "-o", '{"trainer.max_steps": 1}'
    command = [sys.executable, "-c", WITHOUT_POSIX, *arguments]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.stdout.endswith("[ARG0: Owls] [V: hunt] [ARG1: mice] .\n"), result.stderr[-2000:]
    assert (tmp_path / "run/model.tar.gz").exists()


def test_the_gpu_benchmark_runs_on_the_stand_in(monkeypatch):
    small = gpu_rates.BertConfig(hidden_size=12, intermediate_size=12, num_hidden_layers=1)
    monkeypatch.setattr(gpu_rates, "BertConfig", lambda: small)
    monkeypatch.setattr(gpu_rates, "ROUNDS", 1)
    with stand_in() as gpu:
        table = gpu_rates.rates(0, gpu_rates.fixture_texts()[:2], processes=1)
    assert gpu.uploads
    assert [row[0] for row in table.rows] == ["float32", "bfloat16"]
