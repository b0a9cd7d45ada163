"""What puts the game and the agent back at a turn: keyframes, and differences from them."""

from kibitz.saves.jsontext import from_json, to_json
from kibitz.saves.state import State
from kibitz.saves.store import Store, compress
from kibitz.saves.turn import Turn

KEYFRAME_EVERY = 50


def _xor(data: bytes, keyframe: bytes) -> bytes:
    """Its own inverse, and mostly zeros where the two are alike."""
    mask = int.from_bytes(keyframe[: len(data)], "little")
    return (int.from_bytes(data, "little") ^ mask).to_bytes(len(data), "little")


class RestorePoints:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._keyframe: tuple[int, bytes] | None = None
        store.on_rollback.append(self._forget)

    def _forget(self) -> None:
        self._keyframe = None

    def add(self, turn: Turn, snapshot: bytes, state: State, prelude: int) -> None:
        """The first `prelude` of the state's events came before the choice was made."""
        events = state.events  # Each look at them searches the state for changes.
        if turn.number % KEYFRAME_EVERY == 0:
            keyframe, changes = turn.id, to_json(state.tree)
        else:
            keyframe = self._store.one(
                "SELECT keyframe FROM restore_points WHERE turn = ?", [turn.parent]
            )[0]
            snapshot = _xor(snapshot, self._keyframe_snapshot(keyframe))
            changes = f"[{','.join(events)}]"
        row = {
            "turn": turn.id,
            "keyframe": keyframe,
            "snapshot": compress(snapshot, 1),
            "state": compress(changes.encode(), 3),
            "prelude": compress(to_json(events[:prelude]).encode()) if prelude else None,
        }
        self._store.insert("restore_points", row)

    def _keyframe_snapshot(self, turn_id: int) -> bytes:
        if self._keyframe is None or self._keyframe[0] != turn_id:
            row = self._store.one("SELECT snapshot FROM restore_points WHERE turn = ?", [turn_id])
            self._keyframe = turn_id, self._store.unpack(row[0])
        return self._keyframe[1]

    def snapshot(self, turn_id: int) -> bytes:
        keyframe, packed = self._store.one(
            "SELECT keyframe, snapshot FROM restore_points WHERE turn = ?", [turn_id]
        )
        data = self._store.unpack(packed)
        return data if keyframe == turn_id else _xor(data, self._keyframe_snapshot(keyframe))

    def state(self, turn_id: int) -> State:
        rows = self._store.run(
            """
            WITH RECURSIVE back(turn, depth) AS (
                SELECT ?, 0
                UNION ALL
                SELECT turns.parent, depth + 1 FROM back
                JOIN turns ON turns.id = back.turn
                JOIN restore_points USING (turn)
                WHERE keyframe != turn AND turns.parent < turn
            )
            SELECT state FROM back LEFT JOIN restore_points USING (turn) ORDER BY depth DESC
            """,
            [turn_id],
        )
        with self._store.decoding():
            tree, *later = (from_json(self._store.unpack(row[0])) for row in rows)
            state = State({**tree})
            for events in later:
                for event in events:
                    state.apply(event)
        return state

    def state_before(self, turn: Turn) -> State:
        """As it was when the turn was chosen. Its events are those since the parent turn."""
        state = self.state(turn.parent or turn.id)
        packed = self._store.one("SELECT prelude FROM restore_points WHERE turn = ?", [turn.id])[0]
        with self._store.decoding():
            state.redo(from_json(self._store.unpack(packed)) if packed else ())
        return state
