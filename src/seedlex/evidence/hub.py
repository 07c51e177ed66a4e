"""The files of a pretrained model, from the Hugging Face hub or from a folder."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from seedlex.errors import ResourceError, argument
from seedlex.runtime.cache_folder import cache_folder
from seedlex.runtime.progress import log

# onnxruntime and the hub's client report their use to their makers, unless told not to before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

PINNED = {
    "sentence-transformers/paraphrase-MiniLM-L6-v2": "c9a2bfebc254878aee8c3aca9e6844d5bbb102d1",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "distilbert/distilroberta-base": "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b",
}
"""The revisions of the default models, so that a result does not depend on the day of the download."""
TIMEOUT_SECONDS = 10  # for an answer from the hub
_REFUSED = (401, 403)


class ModelError(ResourceError):
    """A model cannot be loaded. `reason` says why, without the advice that suits word vectors."""

    def __init__(self, model: str, reason: str) -> None:
        super().__init__(model, reason)
        self.model, self.reason = model, reason
        self._advice = f"To do without a model, use {argument('vectors', 'corpus')}."

    def __str__(self) -> str:
        return f"Can't load the model {self.model!r}: {self.reason}. {self._advice}"


class ModelFiles:
    """The files of a folder, or of a hub model's `name` or `name@revision`.

    What was downloaded before is used as it is, so later runs need no network.
    """

    def __init__(self, model: str) -> None:
        self.model = model
        self.is_folder = Path(model).is_dir()
        self.unreachable: str | None = None
        """Why the hub could not say whether the model has some file that is not in the cache."""
        if self.is_folder:
            self.name, self.revision = model, _folder_stamp(Path(model))
            config = self.find("config.json")
        else:
            self.name, _, wanted = model.partition("@")
            self.revision = wanted or PINNED.get(self.name, "main")
            config = self._cached("config.json") or self._first_download("config.json")
        if config is None:
            raise self.unavailable("it has no config.json")
        if not self.is_folder:
            self.revision = config.parent.name  # the commit that a branch or a tag stands for
        self.identity = f"{self.name}@{self.revision}"
        self.is_pinned = PINNED.get(self.name) == self.revision

    def find(self, name: str, *, download: bool = True) -> Path | None:
        """The path of one of the model's files, or None if it has no such file."""
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            raise self.unavailable(f"it refers to {name!r}, which is outside its folder")
        if self.is_folder:
            return path if (path := Path(self.model, name)).is_file() else None
        if cached := self._cached(name):
            return cached
        return self._download(name) if download and name in self._listing else None

    def settings(self, name: str) -> Any:
        """What one of the model's JSON files holds, or None if it has no such file."""
        path = self.find(name)
        try:
            return None if path is None else json.loads(path.read_bytes())
        except ValueError as error:
            raise self.unavailable(f"its {name} is damaged ({error})") from error

    def is_offline(self) -> bool:
        """Whether the hub is out of reach now. This asks it."""
        try:
            return not self.is_folder and not self._ask_for_listing()
        except ModelError:
            return True

    def unavailable(self, reason: str) -> ModelError:
        """A file that seems to be missing may only be out of reach, and then that is the reason."""
        return ModelError(self.model, self.unreachable or reason)

    def _cached(self, name: str) -> Path | None:
        from huggingface_hub import try_to_load_from_cache
        from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

        try:
            validate_repo_id(self.name)
        except ValueError as error:
            raise self.unavailable("there is no such file or folder, and it is not a model's name") from error
        cached = try_to_load_from_cache(self.name, name, revision=self.revision)
        return Path(cached) if isinstance(cached, str) else None

    @cached_property
    def _listing(self) -> list[str]:
        """The names of the revision's files. They are kept, as the hub's cache does not tell what a model lacks."""
        with suppress(OSError, ValueError):
            return list(json.loads(self._listing_path().read_bytes()))
        try:
            names = self._ask_for_listing()
        except ModelError as error:
            self.unreachable = error.reason
            return []
        with suppress(OSError):
            self._listing_path().write_text(json.dumps(names), "utf-8")
        return names

    def _listing_path(self) -> Path:
        return cache_folder() / f"model-{self.revision}.json"

    def _ask_for_listing(self) -> list[str]:
        from huggingface_hub import HfApi

        try:
            info = HfApi().model_info(self.name, revision=self.revision, timeout=TIMEOUT_SECONDS)
        except Exception as error:  # The hub's errors, and those of its HTTP client, differ between releases.
            raise ModelError(self.model, self._cause(error)) from error
        return [file.rfilename for file in info.siblings or ()]

    def _first_download(self, name: str) -> Path | None:
        """Asking fails at once without a connection, where a download would try again and again."""
        return self._download(name) if name in self._ask_for_listing() else None

    def _download(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download

        if name.endswith((".onnx", "model.safetensors")):
            log.info(f"Downloading {self.name}. This happens once.")
        try:
            return Path(hf_hub_download(self.name, name, revision=self.revision, etag_timeout=TIMEOUT_SECONDS))
        except Exception as error:
            raise ModelError(self.model, self._cause(error)) from error

    def _cause(self, error: BaseException) -> str:
        from huggingface_hub import errors

        log_in = "log in with `hf auth login` or set HF_TOKEN"
        if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
            error = error.__cause__
        if isinstance(error, errors.GatedRepoError):
            return f"it is gated. Accept its terms on its page at the hub, then {log_in}"
        if isinstance(error, errors.RevisionNotFoundError):
            return f"it has no revision {self.revision!r}"
        status = getattr(getattr(error, "response", None), "status_code", None)
        if isinstance(error, errors.RepositoryNotFoundError) or status in _REFUSED:
            return f"the hub does not have it, or does not give it out. Check its name. If it is private, {log_in}"
        if status:
            return f"the hub answered with status {status}. Check the name and the revision, or try again later"
        if isinstance(error, errors.OfflineModeIsEnabled):
            return "it is not in the cache, and HF_HUB_OFFLINE is set"
        if isinstance(error, OSError) and error.filename:
            return f"{error.filename} cannot be written ({error.strerror}). Set HF_HOME to a folder that has room"
        return f"the download failed with {type(error).__name__}. Check the connection"


def _folder_stamp(folder: Path) -> str:
    """A hash that changes when a file in the folder does."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha1(repr(stamps).encode()).hexdigest()
