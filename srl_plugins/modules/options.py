"""Checks of config values."""

from allennlp.common.checks import ConfigurationError


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise ConfigurationError(f"{name} is {value!r}; choose from {', '.join(choices)}.")
    return value
