"""The files of a pretrained model, from the Hugging Face hub or from a folder."""

import hashlib
import os
from pathlib import Path

from seedlex.errors import ResourceError
from seedlex.progress import log

# onnxruntime and the hub's client report their use to their makers, unless told not to before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


class ModelFiles:
    """A model's files. What was downloaded before is used as it is, so later runs need no network."""

    def __init__(self, model: str) -> None:
        self.model = model
        self._is_folder = Path(model).is_dir()
        self._revision: str | None = None
        config = self.find("config.json")
        if config is None:
            raise self.unavailable("it has no config.json")
        self.config = config
        if self._is_folder:
            files = sorted(path for path in Path(model).rglob("*") if path.is_file())
            stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
            self.identity = f"{model}@{hashlib.sha1(repr(stamps).encode()).hexdigest()}"
        else:
            self._revision = config.parent.name
            self.identity = f"{model}@{self._revision}"

    def find(self, name: str, *, download: bool = True) -> Path | None:
        """The path of one of the model's files, or None if it has no such file."""
        if self._is_folder:
            return path if (path := Path(self.model, name)).is_file() else None
        from huggingface_hub import try_to_load_from_cache

        try:
            cached = try_to_load_from_cache(self.model, name, revision=self._revision)
        except ValueError as error:
            raise self.unavailable("there is no such file or folder, and it is not a model's name") from error
        if isinstance(cached, str):
            return Path(cached)
        return self._download(name) if download else None

    def _download(self, name: str) -> Path | None:
        from huggingface_hub import HfApi, hf_hub_download

        try:
            if name not in HfApi().list_repo_files(self.model):
                return None
            if name.endswith((".onnx", ".safetensors")):
                log.info(f"Downloading {self.model}. This happens once.")
            return Path(hf_hub_download(self.model, name))
        except Exception as error:  # The hub's errors, and those of its HTTP client, differ between releases.
            raise self.unavailable(f"the download failed with {type(error).__name__}") from error

    def unavailable(self, reason: str) -> ResourceError:
        return ResourceError(
            f"Can't load the model {self.model!r}: {reason}. Check its name and the connection, "
            "or use --vectors corpus, which needs no download."
        )
