"""What the objects in Sage's spelling share: how they refuse the rest of Sage, and how they reach it."""

import importlib
from typing import TYPE_CHECKING, Any


class NotSupported(NotImplementedError):
    def __str__(self) -> str:
        return f"isoforge does not support {self.args[0]}"


class SageLike:
    __slots__ = ()

    if not TYPE_CHECKING:  # or mypy would accept any member

        def __getattr__(self, name):
            remedy = "; if Sage has it, isoforge does not support it, but .sage() gives Sage's own object"
            raise AttributeError(
                f"{type(self).__name__!r} has no attribute {name!r}" + remedy * (name[0] != "_")
            )


def refuse_options(call: str, options: dict[str, Any]) -> None:
    if given := [name for name, value in options.items() if value is not None]:
        raise NotSupported(f"{call}({given[0]}=...)")


def is_sages(value: object) -> bool:
    return type(value).__module__.startswith("sage.")


def sage_module(name: str) -> Any:
    """Sage must have been started, as by `import sage.all` or `import passagemath_schemes`."""
    return importlib.import_module(f"sage.{name}")
