import pytest

from kibitz.app.settings import load_settings
from kibitz.core.errors import BadInput
from tests.forms import every_form

CONFIG = 'model = "thinker"\ntemperature = 0.3\nhost = "config:1"\n\n[keys]\npause = "p"\n'


def load(home, **environment):
    return load_settings({"KIBITZ_HOME": str(home), **environment})


@every_form
def test_every_form_of_the_config_reads_the_same(home, form):
    (home / "config.toml").write_bytes(form(CONFIG))
    settings = load(home)
    assert (settings.options.model, settings.options.temperature) == ("thinker", 0.3)
    assert (settings.host, settings.keys) == ("config:1", {"pause": "p"})


def test_flags_beat_the_environment_which_beats_the_config(cli, home, ollama):
    (home / "config.toml").write_text(CONFIG)
    cli("play", "--json", "--turns", 1, "--lead=model")
    cli("play", "--json", "--turns", 1, "--model=fake", "--temperature=1", "--lead=model")
    assert [(each["model"], each["options"]["temperature"]) for each in ollama.requests] == [
        ("thinker", 0.3),
        ("fake", 1),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("model = qwen", "not valid TOML"),
        ('modle = "x"', "Did you mean model"),
        ('context = "big"', "must be a whole number"),
        ("context = true", "must be a whole number"),
        ("temperature = 7", "from 0 to 2"),
        ("patience = -1", "above 0"),
        ('stories = "C:\\games"', "single quotes"),
        ("[keys]\npause = 3", "each line under"),
    ],
)
def test_a_broken_config_names_file_line_and_cause(home, line, cause):
    (home / "config.toml").write_text(f"# mine\n\nthink = true\n{line}\n")
    with pytest.raises(BadInput, match=rf"config.toml, line 4: .*{cause}"):
        load(home)
