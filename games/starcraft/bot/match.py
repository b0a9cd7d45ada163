"""One match, from creating it to its result. The same seed and orders give the same match."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import sc2api_pb2 as api

from kibitz.games.errors import BadGame, GameError
from kibitz.games.protocol import EDITION
from kibitz.games.starcraft.bot.ai import Bot
from kibitz.games.starcraft.bot.connection import SAVED, Connection, Rejected
from kibitz.games.starcraft.bot.executor import Executor
from kibitz.games.starcraft.bot.production import STEP
from kibitz.games.starcraft.maps import SUFFIX, USUAL, choose_map, map_name, where_to_get_maps
from kibitz.games.starcraft.names import spaced
from kibitz.games.starcraft.orders import MOST_AT_ONCE, BadOrder, parse_order, split_orders
from kibitz.games.starcraft.report import LOOPS_A_SECOND, MINUTE, OrderResults, Report
from kibitz.games.starcraft.rules import MatchRules, opponent_name
from kibitz.games.starcraft.validation import ImpossibleOrder, OrderValidator

LONGEST_MATCH = 60 * MINUTE
_SOONEST = 3 * STEP
"""After one decision, even an alarm waits this long."""
_SMOOTH_STEP = 2
_RESULTS = {1: "victory", 2: "defeat", 3: "tie"}
_ITS_FOLDER = "the Maps folder of that StarCraft II"


class Match:
    def __init__(self, connection: Connection, rules: MatchRules, edition: int = EDITION) -> None:
        self._connection, self._rules, self._edition = connection, rules, edition
        self._interval = round(rules.interval * LOOPS_A_SECOND)
        self._ordered_at: int | None = None
        self._report: Report | None = None
        self._result_given = False
        self.result = self.map = ""

    async def begin(self, seed: int) -> None:
        connection = self._connection
        if connection.in_game:
            await connection.ask(leave_game={})
        await self._create(seed)
        options = dict.fromkeys(("raw", "score", "show_cloaked", "show_burrowed_shadows"), True)
        request = {"race": common.Protoss, "options": options, "player_name": "Kibitz"}
        joined = (await connection.ask(join_game=request)).join_game
        if joined.HasField("error"):
            cause = (
                f"{spaced(api.ResponseJoinGame.Error.Name(joined.error))}. {joined.error_details}"
            )
            raise GameError(
                "StarCraft II could not start the match", f"{cause} The map is {self.map}."
            )
        wanted = api.RequestData(ability_id=True, unit_type_id=True, upgrade_id=True)
        rules = (await connection.ask(data=wanted)).data
        info = await connection.ask(game_info={})
        bot = self._bot = Bot(connection, joined.player_id, rules, info)
        await self._observe()
        if self.result:
            cause = f"{map_name(self.map)} is no map for two players."
            raise BadGame("The match ended at once", cause)
        bot.survey()
        self.executor = Executor(bot, self._edition)
        await self.executor.placement.survey()
        self.executor.update()

    async def _create(self, seed: int) -> None:
        rules, cached = self._rules, list[str]()
        self.map = rules.map
        if not self.map.lower().endswith(SUFFIX.lower()):
            files, cached = await self._connection.maps() or ([(rules.map or USUAL) + SUFFIX], [])
            self.map = choose_map(rules.map, [*files, *cached], _ITS_FOLDER)
        request = api.RequestCreateGame(random_seed=seed % 2**32, realtime=False)
        if self.map in cached:
            request.battlenet_map_name = self.map
        else:
            request.local_map.map_path = self._connection.maps_folder + self.map
        request.player_setup.add(type=api.Participant)
        race = common.Race.Value(rules.opponent_race.title())
        computer = request.player_setup.add(type=api.Computer, race=race, difficulty=rules.level)
        if self._edition < EDITION:
            computer.player_name = opponent_name(self._edition)
        created = (await self._connection.ask(create_game=request)).create_game
        if created.HasField("error"):
            name = api.ResponseCreateGame.Error.Name(created.error)
            advice = f"The map is {self.map}. {where_to_get_maps(_ITS_FOLDER)}" * ("Map" in name)
            words = filter(None, [f"It says: {spaced(name)}.", created.error_details, advice])
            raise BadGame("StarCraft II could not create the match", " ".join(words))

    async def _observe(self) -> None:
        connection = self._connection
        for _ in range(2):  # The result can come one observation after the status says "ended".
            answer = (await connection.ask(observation={})).observation
            if answer.player_result or connection.in_game:
                break
        results = {each.player_id: each.result for each in answer.player_result}
        self.result = _RESULTS.get(results.get(self._bot.player_id, 0), "")
        if not self.result and not connection.in_game:
            raise GameError("StarCraft II has left the match", f"It gave no result. {SAVED}")
        if not self.result and answer.observation.game_loop >= LONGEST_MATCH:
            self.result = "tie"
        self._bot.update(answer)
        self._report = None

    async def step(self, *, since: float | None = None) -> None:
        """With `since`, the time at which the match began, it keeps to the clock."""
        size = STEP if since is None else _SMOOTH_STEP
        try:
            await self.executor.act()
            for done in range(size, STEP + 1, size):
                if since is not None:
                    due = since + (self.loop + done) / LOOPS_A_SECOND
                    await asyncio.sleep(due - time.monotonic())
                await self._connection.ask(step=api.RequestStep(count=size))
        except Rejected:
            if self._connection.in_game:
                raise
        await self._observe()
        self.executor.update()

    @property
    def loop(self) -> int:
        return self._bot.loop

    @property
    def is_due(self) -> bool:
        if self._ordered_at is None or self.result:
            return True
        waited = self.loop - self._ordered_at
        return waited >= self._interval or (waited >= _SOONEST and bool(self.executor.log.alarms))

    async def report(self) -> Report:
        if self._report is None:
            report = self._report = await self.executor.report(self._interval)
            report.result, report.due = self.result, self.is_due
            report.events += [f"The match ends in a {self.result}."] * bool(self.result)
        return self._report

    async def act(self, texts: Sequence[str]) -> dict[str, Any]:
        """If no order can be taken, no time passes."""
        before = await self.report()
        if self.result and not self._result_given:  # It ended while they were being thought of.
            self._result_given = True
            return {"said": OrderResults(taken=["wait"]), "report": before, "ends": True}
        said = self._execute(split_orders(";".join(texts)), before)
        if said.taken:
            self.executor.log.clear()
            self._ordered_at, self._report = self.loop, None
            while not (self._rules.realtime or self.is_due):
                await self.step()
        report = await self.report()
        if self._rules.realtime and said.taken:
            report.events, report.alarms = before.events, before.alarms
        ends, self._result_given = bool(self.result) and not self._result_given, bool(self.result)
        return {"said": said, "report": report, "ends": ends}

    def _execute(self, texts: list[str], report: Report) -> OrderResults:
        if len(texts) > MOST_AT_ONCE:
            note = f"Give at most {MOST_AT_ONCE} orders at once."
            return OrderResults(invalid=texts[:1], notes=[note])
        said, validator = OrderResults(), OrderValidator(report)
        for text in texts or ["wait"]:
            try:
                order, why = validator.take(parse_order(text))
            except BadOrder as fault:
                said.invalid.append(text[:60])
                said.notes.append(f'"{text[:60]}" is not an order: {fault}')
            except ImpossibleOrder as fault:
                said.refused.append(text[:60])
                said.notes.append(f"Cannot {text[:60]}: {fault}.")
            else:
                self.executor.execute(order)
                said.taken.append(str(order))
                said.notes += [f"Only {order.count} of {text[:60]}: {why}."] * bool(why)
        return said
