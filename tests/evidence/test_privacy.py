import os
import subprocess
import sys


def test_running_the_encoder_starts_no_telemetry(tmp_path):
    """With telemetry on, onnxruntime leaves a device id and a queue of events in the user's cache folder."""
    from huggingface_hub.constants import HF_HOME

    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name and name != "CI"}
    environment |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "HF_HOME": HF_HOME}
    program = "from seedlex.evidence.encoder import Encoder; Encoder().encode(['soup'])"
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)
    assert list(tmp_path.rglob("*onnxruntime*")) == []
