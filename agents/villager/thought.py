"""One decision of a character's, as its units see it and write it."""

from dataclasses import dataclass, field

from kibitz.agents.loop.situation import Situation
from kibitz.agents.memory.forgetting import Record
from kibitz.agents.memory.intention import Intention
from kibitz.agents.memory.retrieval import Retrieved
from kibitz.agents.playbook.judgement import Judgement
from kibitz.agents.villager.activities import Activity
from kibitz.agents.villager.character import Character
from kibitz.agents.villager.intentions import secrets
from kibitz.agents.villager.intentions.promising import Request
from kibitz.agents.villager.tasks import Tasks

ANSWER, CHAT = "answer", "chat"


@dataclass(kw_only=True)
class Thought(Situation):
    me: Character
    options: dict[str, Activity]
    tasks: Tasks
    judgement: Judgement
    listener: str = ""
    heard: str = ""
    """The line that it has to answer, if there is one."""
    is_whispered: bool = False
    requests: list[Request] = field(default_factory=list)
    """What that line asks for."""
    promises: list[Intention] = field(default_factory=list)
    """What its reply agrees to or refuses."""
    slots: dict[str, str] = field(default_factory=dict)
    """Working memory as the units leave it. It is stored only if the decision is played."""
    recalled: list[Retrieved] = field(default_factory=list)
    asked_for: list[str] = field(default_factory=list)
    """The fields of the request that is being made."""
    prompt: str = ""
    """All that it was last shown."""

    @property
    def intent(self) -> str:
        return self.slots["intent"]

    @property
    def hearers(self) -> list[str]:
        """Those who would hear its words. A whisper is answered in a whisper."""
        return [self.listener] if self.is_whispered else self.me.game.state.company(self.me.key)

    def withholds(self, record: Record) -> bool:
        return secrets.is_withheld(self.me, self.hearers, record.text, record.sources)

    def may_show(self, record: Record) -> bool:
        """Asked a favour, a small model repeats its own last line, or bargains with a secret."""
        is_distracting = record.secret or record.who == self.me.profile.name
        return not (self.requests and is_distracting) and not self.withholds(record)

    @property
    def speaks(self) -> bool:
        return bool(self.heard) or self.slots.get("intent", CHAT) == CHAT

    @property
    def news(self) -> str:
        """As it would pass it on."""
        chat, mind = self.options.get(CHAT), self.me.mind
        if not chat or not chat.news:
            return ""
        record = chat.news[1]
        text = record.text.removeprefix("Have you heard? ")
        is_first_hand = record.who and record.topic == f"turn.{record.sources[0]}"
        return mind.blurred(record, f'{record.who} says: "{text}"' if is_first_hand else text)
