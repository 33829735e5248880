"""Which pretrained model is meant, exactly, and where its files are."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from voxgraph import Parsed

# All that is fetched: no pickled weights, and no code.
FILES = ("*.json", "*.txt", "model.safetensors", "model-*.safetensors")


@dataclass(frozen=True)
class Checkpoint(Parsed):
    """A pretrained model, written as a folder, as its name on Hugging Face's hub, or as `NAME@REVISION`.

    Args:
        name: The name on the hub, or the folder's full path.
        revision: The commit on the hub, or a digest of the folder's files.
    """

    name: str
    revision: str

    @classmethod
    def parse(cls, text: str) -> "Checkpoint":
        from huggingface_hub import hf_hub_download

        if (folder := Path(text).expanduser()).is_dir():
            return cls(str(folder.resolve()), digest_of(with_weights(folder)))
        name, _, revision = text.partition("@")
        try:
            config = hf_hub_download(name, "config.json", revision=revision or None)
        except Exception as error:  # a wrong name, a refusal and a lost connection share no narrower class
            raise ValueError(
                f"'{text}' is not a folder, and could not be fetched from Hugging Face. Check the name, "
                "which is like openai/whisper-small, and the connection"
            ) from error
        return cls(name, Path(config).parent.name)  # the hub's cache has a folder for each commit

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}"

    def folder(self) -> Path:
        """Where the files of this very revision are. Those of the hub are fetched once."""
        return self.own_folder() if Path(self.name).is_absolute() else with_weights(self.fetched())

    def own_folder(self) -> Path:
        made_in = Path(self.name)
        for folder in (made_in, Path(made_in.name)):
            if digest_of(folder) == self.revision:
                return folder
        raise ValueError(
            f"it needs the pretrained model in {made_in}, which is missing or has changed. Put the original "
            f"back, or copy it into the current folder as '{made_in.name}'"
        )

    def fetched(self) -> Path:
        from huggingface_hub import snapshot_download

        try:
            return Path(snapshot_download(self.name, revision=self.revision, allow_patterns=list(FILES)))
        except Exception as error:
            raise ValueError(
                f"it needs the pretrained model {self.name}, which could not be fetched. With a connection, "
                f"run: hf download {self.name} --revision {self.revision}"
            ) from error


def with_weights(folder: Path) -> Path:
    if not (folder / "config.json").is_file() or not any(folder.glob("model*.safetensors")):
        raise ValueError(
            f"{folder} needs a config.json and a model.safetensors, as `save_pretrained` writes them. "
            "Weights in any other format are not loaded, since a pickle can run code"
        )
    return folder


def digest_of(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted({path for pattern in FILES for path in folder.glob(pattern)}):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
