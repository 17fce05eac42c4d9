from typing import Literal

ModelFile = Literal["config", "quant_config", "total_size"]


class ConfigError(ValueError):
    """A model's file that cannot be read. The message is for the person who supplied it."""

    def __init__(self, message: str, file: ModelFile = "config") -> None:
        super().__init__(message)
        self.file = file
