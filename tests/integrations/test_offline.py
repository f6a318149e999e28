"""Runs each offline_*.py here in a network namespace that has only loopback.

Ray, Gradio and others report usage or look for cloud metadata unless they are kept from it. The
namespace has process ids of its own too, so nothing that a cluster started outlives its test.
"""

import os
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

#: Its tokenizer and its weights are both used.
SMALL_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"

NEEDS = {
    "openenv": ["openenv"],
    "osworld": ["mm_agents", "loguru"],
    "ray": ["ray"],
    # It is not on PyPI: put a checkout of THUDM/slime on PYTHONPATH.
    "slime": ["slime", "transformers"],
    "verl": ["verl", "transfer_queue", "transformers"],
    "vision_model": ["torch", "transformers"],
}
NAMESPACE = shlex.split(
    "bwrap --dev-bind / / --unshare-net --unshare-pid --proc /proc --die-with-parent"
)
VARIABLES = {
    "GRADIO_ANALYTICS_ENABLED": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    # Idle workers would slow the start, for which Ray has a fixed time limit.
    "RAY_enable_worker_prestart": "0",
}


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("name", NEEDS)
def test_offline(name, tmp_path):
    if missing := [package for package in NEEDS[name] if not find_spec(package)]:
        pytest.skip(f"it needs {', '.join(missing)}")
    if not shutil.which("bwrap") or subprocess.run([*NAMESPACE, "true"]).returncode:
        pytest.skip("it needs bubblewrap, and the right to make namespaces")
    env = os.environ | VARIABLES
    if "transformers" in NEEDS[name]:
        from huggingface_hub import snapshot_download

        files = ["*.json", "*.txt", "model.safetensors"]
        env["SMALL_MODEL_FOLDER"] = snapshot_download(SMALL_MODEL, allow_patterns=files)
    file = Path(__file__).with_name(f"offline_{name}.py")
    # Those packages' own warnings are not this project's to mend.
    flags = ["-q", "-x", "-W", "ignore", "--timeout=1100", f"--basetemp={tmp_path / 'inside'}"]
    argv = [*NAMESPACE, sys.executable, "-m", "pytest", file, *flags]
    ran = subprocess.run(argv, env=env, text=True, capture_output=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
