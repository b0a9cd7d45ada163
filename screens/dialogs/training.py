"""Training a model and tuning a playbook, from the home screen."""

from collections.abc import Callable

from kibitz.screens.dialogs.form import FormDialog, Line


def training_dialog(save: str, run: Callable[[list[str]], None]) -> FormDialog:
    def take(given: dict[str, str]) -> None:
        flags = (
            f"--{name.lower()}={given[name]}" for name in ("Name", "Base", "Voice") if given[name]
        )
        saves = (name.strip() for name in given["Saves"].split(","))
        run(["train", *flags, "--", *filter(None, saves)])

    fields = [
        Line("Name", "my-model"),
        Line("Saves", save, "names, with commas between"),
        Line("Base", placeholder="HuggingFaceTB/SmolLM2-360M-Instruct"),
        Line("Voice", placeholder="a character, to learn only its lines"),
    ]
    explanation = "It learns your turns, what scored, the scout's routes and skills."
    return FormDialog("Train a model", explanation, fields, take)


def tuning_dialog(model: str, run: Callable[[list[str]], None]) -> FormDialog:
    def take(given: dict[str, str]) -> None:
        names = "Model", "Game", "Level", "Turns", "Seeds", "Rounds"
        flags = (f"--{name.lower()}={given[name]}" for name in names if given[name])
        run(["tune", *flags, "--", given["Playbook"]])

    fields = [
        Line("Playbook", "rush", "a file, or a shipped one"),
        Line("Model", model, "that proposes the edits"),
        Line("Game", placeholder="by the playbook's kind"),
        Line("Level", "7", "for StarCraft"),
        Line("Turns", placeholder="in each run; default 200, or a whole match"),
        Line("Seeds", "5"),
        Line("Rounds", "5"),
    ]
    explanation = "An edit is kept only if it also wins on fresh seeds. Your file stays as it is."
    return FormDialog("Tune a playbook", explanation, fields, take)
