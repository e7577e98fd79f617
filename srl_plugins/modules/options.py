"""Settings that layers share, and checks of config values."""

from allennlp.common.checks import ConfigurationError

# The slope of every leaky ReLU.
LEAK = 0.1


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise ConfigurationError(f"{name} is {value!r}; choose from {', '.join(choices)}.")
    return value
